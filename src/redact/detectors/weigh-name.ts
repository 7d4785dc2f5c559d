import { Cue } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import { Listed } from '../words/lists.js'
import { FAMILY_NAME, isFormOf, isGivenName, isSameName, isUnknown, lastPart, standsOut } from './name-parts.js'
import { weighThing } from './named-things.js'
import { weighPerson } from './person-signs.js'

/** How far the signs of one kind must outweigh those of the other to overturn what a word looks like. */
const MARGIN = 2
/** Russian pet names are too many to list: "Мироша", "Ростик". */
const PET_NAME = /[а-я]{2}(?:[шх][аиеу]|ик[ау]?|[чш]к[аиеу]|[ую][лнс][яиею])$/

const rangeOf = (scan: Scan, first: number, last: number): { start: number; end: number } => ({
  start: scan.at(first).start,
  end: scan.at(last).end
})

/**
 * Marks what looks like a person's name, unless the words around it show it to be a thing's. `cue` is the weight of
 * whatever announced it.
 */
export function markUnlessThing(scan: Scan, first: number, last: number, cue = 0): void {
  const thing = weighThing(scan, first, last) - cue
  if (thing < MARGIN || thing - weighPerson(scan, first, last) < MARGIN) scan.markTokens('PERSON', first, last)
  else scan.newThings.push(rangeOf(scan, first, last))
}

/** What a word counts for by itself: 0 or more if it is somebody's name somewhere, and less if nothing says so. */
function weighWord(scan: Scan, i: number): number {
  const listed = scan.listed(i)
  if (listed & Listed.english && !isFormOf(scan, i, Listed.given | Listed.family | Listed.rareName)) return -3
  // Only English gives capitals to the words of titles.
  if (!scan.isEnglish && standsOut(scan, i) && isFormOf(scan, i, Listed.rareName)) return 1
  if (listed & Listed.surname || isGivenName(scan, i) || isFormOf(scan, i, Listed.rareName)) return 0
  if (isFormOf(scan, i, Listed.brand) || listed & Listed.place) return -3
  if (!isUnknown(scan, i)) return listed & Listed.family && !scan.opensSentence(i) ? -1 : -3
  if (PET_NAME.test(scan.word(i)) || FAMILY_NAME.test(scan.word(i))) return 0
  // The lists lack many words of the other languages, and an assistant opens its sentences with them.
  return scan.role !== 'user' && !scan.isEnglish && scan.opensSentence(i) ? -3 : -1
}

/** A word that the user wrote in lower case after "my brother" is a name once somebody gives it a capital. */
function weighSuspicion(scan: Scan, i: number): number {
  const suspect = scan.suspects.find((word) => isSameName(scan, i, i, word.toLowerCase()))
  if (suspect === undefined) return 0
  return suspect === suspect.toLowerCase() && !scan.opensSentence(i) ? 3 : 1
}

/**
 * Marks a capitalised word that may as well be an everyday one or a brand, if the words around it show it to be a
 * person's name. With less to show, it is noted, so that a later turn can settle it.
 */
export function markIfPerson(scan: Scan, first: number): void {
  if (scan.role === 'tool' || scan.role === 'label' || scan.length(first) < 3 || scan.gap(first) === '') return
  const word = weighSuspicion(scan, first) || weighWord(scan, first)
  if (word < -1 || scan.isShouted(first)) return
  const last = lastPart(scan, first)
  if (scan.gap(last + 1) === '') return
  const own = word + (last > first && scan.listed(last) & Listed.surname ? 2 : 0)
  const person = own + weighPerson(scan, first, last)
  if (person < 1 && !(scan.asked & Cue.thing)) return
  const weight = person - weighThing(scan, first, last) + Number(scan.inChat && scan.role === 'assistant')
  if (weight >= MARGIN) scan.markTokens('PERSON', first, last)
  else if (weight > 0 && scan.role === 'user') scan.newSuspects.push(rangeOf(scan, first, first))
  else if (weight <= -MARGIN && own >= 0) scan.newThings.push(rangeOf(scan, first, last))
}
