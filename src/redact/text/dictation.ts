import { languages, spokenWords } from '../languages/index.js'
import type { Range } from '../types.js'

export interface Edit extends Range {
  replacement: string
}

/** A word for a number, or a group of digits. */
interface Item extends Range {
  digits: string
  isWord: boolean
}

const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
/** Each word's digits. English speakers also dictate in tens and repeats, where `x` stands for the next digit. */
const NUMBERS = new Map([
  ...languages.flatMap(({ numbers }) =>
    numbers.split(/\s+/).flatMap((words, value) => words.split('|').map((word) => [word, `${value}`] as const))
  ),
  ...TENS.map((word, i) => [word, `${i + 2}x`] as const),
  ...Object.entries({ hundred: '00', thousand: '000', double: 'xx', triple: 'xxx' })
])
export const NUMBER_WORD = [...NUMBERS.keys()].join('|')
const LETTER = '[\\da-zà-žа-я]'
const ITEM = `(?:\\d{1,7}|${NUMBER_WORD})(?!${LETTER})`
const PAUSE = `(?:${spokenWords('pause').join('|')})`
/** A dot or a comma straight between digits belongs to a decimal or a date, unless commas part three single digits. */
const GAP = `(?:[,.]{0,3} {1,2}(?:- )?|-|,(?=\\d,\\d\\b|\\d\\b(?<=\\b\\d,\\d,\\d)))(?:${PAUSE}[,.]{0,3} ){0,3}`
const RUN = new RegExp(
  `(?<!${LETTER}|\\[[\\d, ]{0,200}|\\d[,:/]|${LETTER}[._-])${ITEM}(?:${GAP}${ITEM}){1,60}(?![.,:/]\\d| ?\\]|[@_]|-${LETTER})`,
  'g'
)
const ITEMS = new RegExp(`(?<!${LETTER})${ITEM}`, 'g')
const HAS_PAUSE = new RegExp(` ${PAUSE}[,. ]`)
const SHORTEST_CODE = 3
const SHORTEST_PHONE = 7

/** "Double five" is 55, "forty one" is 41 and "forty" alone is 40. */
function digitsOf(word: string, next: string): string {
  const value = NUMBERS.get(word) ?? word
  const following = NUMBERS.get(next) ?? next
  if (value.startsWith('x')) return following.charAt(0).repeat(value.length - 1)
  return value.replace('x', /^[1-9]$/.test(following) ? '' : '0')
}

function itemsOf(run: string, offset: number): Item[] {
  return [...run.matchAll(ITEMS)].map(({ 0: word, index }, i, all) => {
    const digits = digitsOf(word, all[i + 1]?.[0] ?? '')
    return { start: offset + index, end: offset + index + word.length, digits, isWord: NUMBERS.has(word) }
  })
}

/** Tells a dictated number from a list of numbers, and from a number with a word such as "one" beside it. */
function isDictated(run: string, items: Item[]): boolean {
  // "Two thousand four hundred" is an amount.
  if (/thousand \w/.test(run)) return false
  const length = items.reduce((sum, { digits }) => sum + digits.length, 0)
  const words = items.filter(({ isWord }) => isWord).length
  if (items.every(({ isWord, digits }) => isWord || digits.length === 1)) return length >= SHORTEST_CODE
  const hasInnerWord = items.slice(1, -1).some(({ isWord }) => isWord)
  return length >= SHORTEST_PHONE && (words > 1 || hasInnerWord || HAS_PAUSE.test(run) || /\b\d, \d, \d\b/.test(run))
}

/** The edits that turn "four one five, um, 555" into "4 1 5 555", so that every rule for numbers can read it. */
export function dictatedDigits(text: string): Edit[] {
  const edits: Edit[] = []
  const lower = text.toLowerCase()
  RUN.lastIndex = 0
  for (let match = RUN.exec(lower); match; match = RUN.exec(lower)) {
    const items = /[^\d -]/.test(match[0]) ? itemsOf(match[0], match.index) : []
    if (!isDictated(match[0], items)) continue
    items.forEach(({ start, end, digits, isWord }, i) => {
      if (i > 0) edits.push({ start: items[i - 1]?.end ?? start, end: start, replacement: ' ' })
      if (isWord) edits.push({ start, end, replacement: digits.split('').join(' ') })
    })
  }
  return edits
}
