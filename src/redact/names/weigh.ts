// The two verdicts on a name that no certain cue announced.
import type { Scan } from '../text/scan.js'
import { lastPart } from './parts.js'
import { weighPerson } from './person-signs.js'
import { weighThing } from './thing-signs.js'
import { endsLikeSurname, isFormOf, isGivenName, isUnknown, standsOut } from './words.js'

/** How far the signs of one kind must outweigh those of the other to overturn what a word looks like. */
const MARGIN = 2
/** Russian pet names are too many to list: "Мироша", "Ростик". */
const PET_NAME = /[а-я]{2}(?:[шх][аиеу]|ик[ау]?|[чш]к[аиеу]|[ую][лнс][яиею])$/

function noteThing(scan: Scan, first: number, last: number): void {
  scan.newThings.push({ start: scan.at(first).start, end: scan.at(last).end })
}

/**
 * Marks what looks like a person's name, unless the words around it show it to be a thing's. `cue` is the weight of
 * whatever announced it.
 */
export function markUnlessThing(scan: Scan, first: number, last: number, cue = 0): void {
  const thing = weighThing(scan, first, last) - cue
  if (thing < MARGIN || thing - weighPerson(scan, first, last) < MARGIN) scan.markTokens('PERSON', first, last)
  else noteThing(scan, first, last)
}

/** What a word that no list has as a name counts for. */
function weighUnlisted(scan: Scan, i: number): number | undefined {
  if (isFormOf(scan, i, 'brand') || scan.isListed(i, 'place')) return undefined
  if (!isUnknown(scan, i)) return scan.isListed(i, 'family') && !scan.opensSentence(i) ? -1 : undefined
  if (PET_NAME.test(scan.word(i)) || endsLikeSurname(scan, i)) return 0
  // The lists lack many words of the other languages, and an assistant opens its sentences with them.
  return scan.role !== 'user' && !scan.isEnglish && scan.opensSentence(i) ? undefined : -1
}

/** What a word counts for by itself: 0 or more if it is somebody's name somewhere, and nothing if it cannot be one. */
function weighWord(scan: Scan, i: number): number | undefined {
  if (scan.isListed(i, 'english') && !isFormOf(scan, i, 'given', 'family', 'rareName')) return undefined
  // Only English gives capitals to the words of titles.
  if (isFormOf(scan, i, 'rareName')) return !scan.isEnglish && standsOut(scan, i) ? 1 : 0
  return scan.isListed(i, 'surname') || isGivenName(scan, i) ? 0 : weighUnlisted(scan, i)
}

const mayBeSpokenOf = (scan: Scan, i: number): boolean =>
  scan.role !== 'tool' && scan.role !== 'label' && scan.length(i) > 2 && scan.gap(i) !== '' && !scan.isShouted(i)

/**
 * Marks a capitalised word that may as well be an everyday one or a brand, if the words around it show it to be a
 * person's name.
 */
export function markIfPerson(scan: Scan, first: number): void {
  const word = mayBeSpokenOf(scan, first) ? weighWord(scan, first) : undefined
  if (word === undefined) return
  const last = lastPart(scan, first)
  const own = word + (last > first && scan.isListed(last, 'surname') ? 2 : 0)
  const person = own + weighPerson(scan, first, last)
  if (person < 1 && !scan.asked.has('thing')) return
  const weight = person - weighThing(scan, first, last) + Number(scan.inChat && scan.role === 'assistant')
  if (weight >= MARGIN) scan.markTokens('PERSON', first, last)
  else if (weight <= -MARGIN && own >= 0) noteThing(scan, first, last)
}
