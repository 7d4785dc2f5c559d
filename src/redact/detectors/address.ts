// Each rule finds the part that proves an address. The address is then grown from that in both directions.
import { endingPattern } from '../languages/index.js'
import { indexes, type Scan } from '../text/scan.js'
import { afterAddressCue, afterPlaceCue } from './address-cues.js'
import { growLeft, growRight, houseBefore } from './address-extent.js'
import { type Core, continues, continuesName, isHouse, isPlaceWord, isUnit } from './address-parts.js'

const COMPOUND_STREET = new RegExp(`..${endingPattern('street').source}`)
const STREET_NAME = endingPattern('streetName')
const YEAR = /^(?:19\d|20[0-3])\d$/

const isCompoundStreet = (word: string): boolean => word.length > 4 && word.length < 40 && COMPOUND_STREET.test(word)

const startsHouse = (scan: Scan, i: number): boolean => continues(scan, i) && (isHouse(scan, i) || isUnit(scan, i))

const isTitled = (scan: Scan, i: number): boolean => isPlaceWord(scan, i) && /^.\p{Ll}/u.test(scan.written(i))

/** Where the name before a street type starts. After a house number it may be any word with a capital: "4 The Woods Drive". */
function nameBeforeType(scan: Scan, type: number): number {
  const isOddName = (i: number): boolean =>
    scan.at(i).capital && isHouse(scan, i - 1) && (scan.is(type, 'street') || i < type - 1)
  let first = type
  while (first > type - 4 && continuesName(scan, first) && (isPlaceWord(scan, first - 1, true) || isOddName(first - 1)))
    first--
  return first
}

/** "27 Thornbury Road". A type that is an everyday word needs capitals or a place in the sentence: "at 14 elm close". */
function houseNameType(scan: Scan, type: number): Core {
  const first = nameBeforeType(scan, type)
  const house = first - 1
  if (!isHouse(scan, house) || !continues(scan, first)) return undefined
  const isCertain = scan.is(type, 'street')
  if (first === type)
    return isCertain && scan.at(type).capital && !isPlaceWord(scan, type + 1) ? [house, type] : undefined
  const hasCapitals = indexes(first, type).every((i) => scan.at(i).capital || scan.at(i).numeric)
  const isPlaced = /^(?:at|to|on|is|in|from|of)$/.test(scan.word(house - 1)) || (house === 0 && scan.endsClause(type))
  return isCertain || hasCapitals || isPlaced || scan.word(type) === 'st' ? [house, type] : undefined
}

/** "Eino Leinon katu 12", "Невский пр., 28". */
function nameTypeHouse(scan: Scan, type: number): Core {
  if (!startsHouse(scan, type + 1) || nameBeforeType(scan, type) === type) return undefined
  const isAbbreviated = scan.gap(type + 1).startsWith('.') || !scan.at(type).capital
  return scan.is(type, 'street') || (scan.at(type - 1).capital && isAbbreviated) ? [type - 1, type + 1] : undefined
}

/** "ул. Ленина, д. 5", "ул. 8 Марта, 3", "31 rue de la Paix". */
function typeName(scan: Scan, type: number): Core {
  const anyCase = !scan.is(type, 'ambiguous') || scan.is(type + 1, 'particle')
  const isOfDate = (i: number): boolean => i <= type + 3 && scan.at(type + 1).numeric && !scan.is(i, 'common')
  const isName = (i: number): boolean => isPlaceWord(scan, i, anyCase) || (isOfDate(i) && !scan.at(i).numeric)
  const isPart = (i: number): boolean => isName(i) || scan.is(i, 'particle') || (i === type + 1 && isOfDate(i))
  const last = scan.runEnd(type, 6, (i) => continuesName(scan, i) && isPart(i) && !isUnit(scan, i))
  if (!indexes(type + 1, last).some(isName)) return undefined
  if (startsHouse(scan, last + 1)) return [type, last + 1]
  return anyCase && isHouse(scan, type - 1) && continues(scan, type) ? [type - 1, last] : undefined
}

/** "Apt. 4", "P.O. Box 7", "Бронная, дом 20", "Sunset 77 flat 4", "Flat 9 Ashgrove Court". */
function aroundUnit(scan: Scan, unit: number): Core {
  if (!isUnit(scan, unit)) return undefined
  const number = unit + 1
  if (continues(scan, unit)) {
    if (scan.is(unit, 'house') && isPlaceWord(scan, unit - 1)) return [unit - 1, number]
    const isAnyRoom = /^(?:к|room|box|floor|as)$/.test(scan.word(unit))
    if (isHouse(scan, unit - 1) && isPlaceWord(scan, unit - 2, true) && !isAnyRoom) return [unit - 2, number]
  }
  const building = [unit + 3, unit + 4].find((i) => scan.is(i, 'street', 'maybeStreet') || scan.word(i) === 'house')
  if (building && scan.word(unit) === 'flat' && isPlaceWord(scan, unit + 2, true)) return [unit, building]
  return scan.is(unit, 'certainUnit') || /^p?o$/.test(scan.word(unit - 1)) ? [unit, number] : undefined
}

/** With no street type: "at 2232 El Camino Real", or "2232 El Camino Real" as a whole reply. */
function houseName(scan: Scan, house: number): Core {
  if (scan.endsClause(house) || !isTitled(scan, house + 1)) return undefined
  const digits = scan.length(house)
  if (scan.word(house - 1) === 'at') return digits > 1 || isTitled(scan, house + 2) ? [house, house + 1] : undefined
  const isReply = house === 0 && scan.tokens.length <= 5 && isTitled(scan, scan.tokens.length - 1)
  const isThing = scan.asked.has('thing') && !scan.asked.has('address')
  return isReply && !isThing && digits > 2 && !YEAR.test(scan.word(house)) ? [house, house + 1] : undefined
}

/** With no street type: "на Гагарина 17", "Kalastajanmutka 4 B 17", "Revontuli 4, 00100 Helsinki". */
function nameHouse(scan: Scan, house: number): Core {
  const name = house - 1
  if (scan.opensClause(house) || !isPlaceWord(scan, name) || YEAR.test(scan.word(house))) return undefined
  if (scan.length(house) < 4 && scan.is(name - 1, 'towards') && STREET_NAME.test(scan.word(name))) return [name, house]
  const hasStair = /^ [A-H] \d{1,3}(?![\d:]|[.,]\d)/.test(scan.text.slice(scan.at(house).end, scan.at(house).end + 9))
  if (hasStair && scan.length(name) > 7 && !scan.isEnglish) return [name, house + 2]
  const isPostcode = (i: number): boolean =>
    /^\d{5}$/.test(scan.word(i)) && /^,?\s$/.test(scan.gap(i)) && isTitled(scan, i + 1)
  const postcode = [house + 1, house + 3].find(isPostcode)
  if (postcode) return [name, postcode]
  const opening = houseBefore(scan, name, false) ?? -1
  return scan.length(opening) > 2 && !YEAR.test(scan.word(opening)) ? [opening, house] : undefined
}

function aroundNumber(scan: Scan, i: number): Core {
  if (!isHouse(scan, i)) return undefined
  // Military mail: "FPO AE 09566".
  if (scan.is(i - 2, 'certainUnit') && scan.length(i - 1) === 2 && scan.length(i) === 5) return [i - 2, i]
  // "Satamakatu 19".
  const followsStreet = scan.at(i - 1).cue.isEmpty && /^\.? ?$/.test(scan.gap(i)) && isCompoundStreet(scan.word(i - 1))
  return followsStreet ? [i - 1, i] : (houseName(scan, i) ?? nameHouse(scan, i))
}

function coreAt(scan: Scan, i: number): Core {
  const { word, numeric } = scan.at(i)
  if (numeric) return aroundUnit(scan, i - 1) ?? aroundNumber(scan, i)
  const typeLast = word.has('street', 'maybeStreet') ? (houseNameType(scan, i) ?? nameTypeHouse(scan, i)) : undefined
  return typeLast ?? (word.has('streetBefore') ? typeName(scan, i) : undefined)
}

/** Marks the address around a core, and returns its last token. */
function markAddress(scan: Scan, [from, to]: NonNullable<Core>, floor: number): number {
  let last = growRight(scan, to)
  // A corner has two streets.
  const hasSecondStreet = scan.word(from) === 'corner' && scan.word(last + 1) === 'and'
  if (hasSecondStreet && (isPlaceWord(scan, last + 2, true) || isHouse(scan, last + 2)))
    last = growRight(scan, last + 2)
  scan.markTokens('ADDRESS', growLeft(scan, from, floor), last)
  return last
}

export function detectAddresses(scan: Scan): void {
  let covered = -1
  for (const phrase of scan.phrases) {
    if (phrase.last <= covered || !phrase.cue.has('address', 'place')) continue
    const core = phrase.cue.has('address') ? afterAddressCue(scan, phrase) : afterPlaceCue(scan, phrase.last + 1)
    if (core) covered = markAddress(scan, core, covered + 1)
  }
  if (!scan.hasDigits) return
  for (let i = 0, floor = 0; i < scan.tokens.length; i++) {
    const core = coreAt(scan, i)
    if (!core) continue
    i = Math.max(i, markAddress(scan, core, floor))
    floor = i + 1
  }
}
