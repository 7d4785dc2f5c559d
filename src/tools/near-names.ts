import levenshtein from 'js-levenshtein'

const MAX_NEAR_NAMES = 3
/** A tool's name has at most 64 characters, and a client may put a prefix before it. */
const MAX_LENGTH = 128
/** The share of a name's letters that may differ. */
const MAX_DISTANCE = 0.3

/** `getOrder`, `get_order` and `Get Order` have the same words. */
const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? []

const spellingDistance = (one: string, other: string): number =>
  levenshtein(one, other) / Math.max(one.length, other.length)

/** From 0, for the same words in any order, to 1. A name that only adds words to the other is just near enough. */
function distance(one: string[], other: string[]): number {
  const isWithin = (part: string[], whole: string[]): boolean => part.every((word) => whole.includes(word))
  return Math.min(
    spellingDistance(one.join(''), other.join('')),
    spellingDistance(one.toSorted().join(''), other.toSorted().join('')),
    isWithin(one, other) || isWithin(other, one) ? MAX_DISTANCE : 1
  )
}

/** The offered names that a caller may have meant, nearest first. Pass only names that the caller may know of. */
export function nearNames(asked: string, offered: readonly string[]): string[] {
  const words = asked.length > MAX_LENGTH ? [] : wordsOf(asked)
  if (words.length === 0) return []
  return offered
    .map((name) => ({ name, distance: distance(words, wordsOf(name)) }))
    .filter((candidate) => candidate.distance <= MAX_DISTANCE)
    .sort((one, other) => one.distance - other.distance)
    .slice(0, MAX_NEAR_NAMES)
    .map(({ name }) => name)
}
