import { endingPattern } from '../languages/index.js'
import { Cue, Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'
import { continues, growLeft, growRight, houseBefore, isHouse, isName, isUnit } from './address-parts.js'

/** The first and last token of the part that proves an address. */
type Core = [first: number, last: number] | undefined

const COMPOUND_STREET = new RegExp(`..${endingPattern('street').source}`)
const STREET_NAME = endingPattern('streetName')
const YEAR = /^(?:19\d|20[0-3])\d$/
const PREPOSITION = /^(?:at|to|on|is|in|from|of)$/

/** "Liisankatu8". */
const isGlued = (word: string): boolean =>
  word.length > 8 && word.length < 40 && COMPOUND_STREET.test(word.replace(/\d{1,3}[a-z]?$/, ''))

function hasNumberNear(scan: Scan, index: number): boolean {
  for (let i = index - 5; i <= index + 7; i++) if (scan.at(i).numeric) return true
  return false
}

const startsHouse = (scan: Scan, i: number): boolean => continues(scan, i) && (isHouse(scan, i) || isUnit(scan, i))

/** A street's name may have two words, as "Vanha Porvoontie" has. */
const nameBefore = (scan: Scan, i: number): number =>
  scan.at(i).capital && scan.gap(i) === ' ' && scan.at(i - 1).word & Word.streetAdjective ? i - 1 : i

/** "27 Thornbury Road", "Eino Leinon katu 12". */
function typeAfterName(scan: Scan, type: number): Core {
  if (!hasNumberNear(scan, type)) return undefined
  const certain = (scan.at(type).word & Word.street) !== 0
  let first = type
  let capitals = true
  while (first > type - 4 && continues(scan, first) && !scan.gap(first).includes(',')) {
    const isOddName = scan.at(first - 1).capital && isHouse(scan, first - 2) && (certain || first < type)
    if (!isName(scan, first - 1, true) && !isOddName) break
    first--
    capitals &&= scan.at(first).capital || scan.at(first).numeric
  }
  const named = first < type
  if (isHouse(scan, first - 1) && continues(scan, first)) {
    const introduced =
      PREPOSITION.test(scan.word(first - 2)) || scan.word(type) === 'st' || (first === 1 && scan.gap(type + 1) !== ' ')
    if (
      named
        ? certain || (capitals && scan.at(type).capital) || introduced
        : certain && scan.at(type).capital && !isName(scan, type + 1)
    )
      return [first - 1, type]
  }
  if (!named || !startsHouse(scan, type + 1)) return undefined
  const abbreviated = scan.gap(type + 1).startsWith('.') || !scan.at(type).capital
  return certain || (scan.at(type - 1).capital && abbreviated) ? [type - 1, type + 1] : undefined
}

/** "ул. Ленина, д. 5", "31 rue de la Paix". */
function typeBeforeName(scan: Scan, type: number): Core {
  if (!hasNumberNear(scan, type)) return undefined
  const anyCase = !(scan.at(type).word & Word.ambiguous) || (scan.at(type + 1).word & Word.particle) !== 0
  let named = false
  let i = type + 1
  for (; i <= type + 6 && continues(scan, i); i++) {
    // "ул. 8 Марта" and "ул. 1905 года" are named after dates.
    if (i === type + 1 && scan.at(i).numeric && !scan.at(i + 1).numeric && !scan.gap(i + 1).includes(',')) {
      const house = [i + 2, i + 3].find((at) => continues(scan, at - 1) && startsHouse(scan, at))
      if (house && !(scan.at(i + 1).word & Word.common)) return [type, house]
    }
    if (named && startsHouse(scan, i)) return [type, i]
    if (scan.gap(i).includes(',')) break
    if (isName(scan, i, anyCase)) named = true
    else if (!(scan.at(i).word & Word.particle)) break
  }
  return named && anyCase && isHouse(scan, type - 1) && continues(scan, type) ? [type - 1, i - 1] : undefined
}

/** Military mail names a ship in place of a street: "USS Cole, FPO AE 09566". */
const shipBefore = (scan: Scan, i: number): number =>
  [i - 2, i - 3].find((at) => /^us(?:s|ns|nv|cgc)$/.test(scan.word(at))) ?? i

/** What a number shows about the words around it: "Satamakatu 19", "Apt. 4", "at 2232 El Camino Real". */
function aroundNumber(scan: Scan, i: number): Core {
  const previous = scan.at(i - 1)
  if (/^[adf]po$/.test(scan.word(i - 2)) && /^a[aep]$/.test(scan.word(i - 1))) return [shipBefore(scan, i - 2), i]
  const length = previous.end - previous.start
  const isCompound = length > 4 && length < 40 && !previous.cue && COMPOUND_STREET.test(scan.word(i - 1))
  if (isCompound && /^\.? ?$/.test(scan.gap(i)) && isHouse(scan, i)) return [nameBefore(scan, i - 1), i]
  if (previous.word & Word.unit && isUnit(scan, i - 1)) {
    const isPostBox = /^(?:o|po)$/.test(scan.word(i - 2))
    const afterHouse = isHouse(scan, i - 2) && continues(scan, i - 1) && isName(scan, i - 3, true)
    if (isUnit(scan, i + 1) && scan.at(i - 1).capital && continues(scan, i + 1)) return [i - 1, i]
    if (previous.word & Word.house && isName(scan, i - 2) && continues(scan, i - 1)) return [nameBefore(scan, i - 2), i]
    if (afterHouse && !/^(?:к|room|box|floor|as)$/.test(scan.word(i - 1))) return [i - 3, i]
    // "Flat 9 Ashgrove Court".
    const building = [i + 2, i + 3].find(
      (at) => scan.at(at).word & (Word.street | Word.maybeStreet) || scan.word(at) === 'house'
    )
    if (building && scan.word(i - 1) === 'flat' && isName(scan, i + 1, true) && continues(scan, i + 1))
      return [i - 1, building]
    if (previous.word & Word.certainUnit || isPostBox) return [i - 1, i]
  }
  return undefined
}

const isTitled = (scan: Scan, i: number): boolean =>
  isName(scan, i) && /^.\p{Ll}/u.test(scan.text.slice(scan.at(i).start, scan.at(i).end))

/** Addresses with no street type: "at 2232 El Camino Real", "Revontuli 4, 00100 Helsinki", "58 Jana Nerudy 894". */
function byLayout(scan: Scan, i: number): Core {
  if (!(scan.at(i + 1).capital || scan.at(i - 1).capital) || !isHouse(scan, i)) return undefined
  const digits = scan.word(i).length
  if (scan.gap(i + 1) === ' ' && isTitled(scan, i + 1)) {
    if (scan.word(i - 1) === 'at' && (digits > 1 || isTitled(scan, i + 2))) return [i, i + 1]
    const isReply =
      i === 0 &&
      !(scan.asked & Cue.thing && !(scan.asked & Cue.address)) &&
      digits > 2 &&
      scan.tokens.length <= 5 &&
      isTitled(scan, scan.tokens.length - 1)
    if (isReply && !YEAR.test(scan.word(i))) return [i, i + 1]
  }
  if (scan.gap(i) !== ' ' || !isName(scan, i - 1) || YEAR.test(scan.word(i))) return undefined
  if (digits < 4 && scan.gap(i - 1) === ' ' && scan.at(i - 2).word & Word.towards && STREET_NAME.test(scan.word(i - 1)))
    return [i - 1, i]
  // A Finnish stair and flat: "6 A 3".
  if (
    /^ [A-H] \d{1,3}(?![\d:]|[.,]\d)/.test(scan.text.slice(scan.at(i).end, scan.at(i).end + 9)) &&
    scan.length(i - 1) > 7 &&
    !scan.isEnglish
  )
    return [i - 1, i + 2]
  const town = [i + 1, i + 3].find(
    (at) => /^\d{5}$/.test(scan.word(at)) && /^,?\s$/.test(scan.gap(at)) && isTitled(scan, at + 1)
  )
  if (town) return [i - 1, town]
  const house = houseBefore(scan, i - 1, false)
  return house >= 0 && scan.word(house).length > 2 && !YEAR.test(scan.word(house)) ? [house, i] : undefined
}

/** A capital in mid-sentence opens a name, however common the word: "Great Russell Street". */
const isOpening = (scan: Scan, i: number): boolean => scan.gap(i) === ' ' && scan.at(i).capital && isName(scan, i + 1)

/** After "my address is", any name with a house number will do. */
function afterCue(scan: Scan, { cue, first: cueStart, last: cueEnd }: Phrase): Core {
  const certain = (cue & Cue.address) !== 0
  let first = cueEnd + 1
  while (
    certain &&
    first < cueEnd + 8 &&
    scan.at(first).word & (Word.common | Word.link) &&
    !isOpening(scan, first) &&
    !/[.!]/.test(scan.gap(first))
  )
    first++
  if (/[.!]|",/.test(scan.gap(first)) || scan.at(first).cue & Cue.postcode) return undefined
  const anyCase =
    (certain && first <= cueEnd + 2) ||
    (scan.text.length < 2000 &&
      scan.text === scan.lower &&
      ((isHouse(scan, first) && scan.word(first).length > 2) || /[^\0-~а-я]/.test(scan.word(first))))
  let named = false
  let numbered = false
  for (let i = first; i < first + 7 && (i === first || continues(scan, i)); i++) {
    const isLetter = scan.at(i).end - scan.at(i).start === 1
    if (isHouse(scan, i)) numbered = true
    else if (
      isName(scan, i, anyCase && (numbered || i < first + 2)) ||
      (numbered && /^[A-Z]{2}$/.test(scan.text.slice(scan.at(i).start, scan.at(i).end)))
    )
      named ||= !isLetter
    else if (certain && numbered && scan.word(i) === 'the') continue
    else if (certain && i === first && isOpening(scan, i)) continue
    else if (named && scan.word(i) === 'and' && isName(scan, i + 1)) continue
    else if (
      !(scan.at(i).word & (Word.particle | Word.streetBefore)) &&
      !(named && isName(scan, i, true) && isHouse(scan, i + 1))
    )
      break
    // "The address is Great Russell Street" needs no number.
    if (certain && i > first && scan.at(i).capital && scan.at(i).word & (Word.street | Word.maybeStreet))
      numbered = true
    if (!named || !numbered) continue
    // "Change it to 2 Desk Lamps" counts things.
    if (!certain && isHouse(scan, first) && scan.word(first).length < 2 && !isHouse(scan, first + 1)) break
    return [scan.word(cueStart) === 'corner' ? cueStart : first, i]
  }
  return undefined
}

/** "Change the address on my card to …". */
function afterChange(scan: Scan, { cue, last }: Phrase): Core {
  for (let i = last + 1; cue & Cue.address && i < last + 8 && scan.gap(i) === ' '; i++) {
    const core = scan.at(i).word & Word.towards ? afterCue(scan, { cue: Cue.place, first: i, last: i }) : undefined
    if (core) return core
  }
  return undefined
}

export function detectAddresses(scan: Scan): void {
  let covered = -1
  const mark = (core: Core): void => {
    if (!core) return
    const first = growLeft(scan, core[0], covered + 1)
    covered = growRight(scan, core[1])
    // A corner has two streets.
    const atCorner = scan.word(core[0]) === 'corner'
    const and = scan.word(covered + 1) === 'and' && /^\.? $/.test(scan.gap(covered + 1))
    if (and && atCorner && (isName(scan, covered + 2, true) || isHouse(scan, covered + 2)))
      covered = growRight(scan, covered + 2)
    scan.markTokens('ADDRESS', first, covered)
  }
  for (const phrase of scan.phrases) {
    if (phrase.cue & (Cue.address | Cue.place) && phrase.last > covered)
      mark(afterCue(scan, phrase) ?? afterChange(scan, phrase))
  }
  covered = -1
  scan.tokens.forEach(({ word, numeric, hasDigit }, i) => {
    if (i <= covered) return
    if (hasDigit && !numeric && isGlued(scan.word(i))) mark([i, i])
    if (numeric) mark(aroundNumber(scan, i) ?? byLayout(scan, i))
    if (word & (Word.street | Word.maybeStreet)) mark(typeAfterName(scan, i))
    if (word & Word.streetBefore) mark(typeBeforeName(scan, i))
  })
}
