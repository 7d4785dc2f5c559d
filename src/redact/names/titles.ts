// Names that belong to a place, a firm or a model, whatever else stands around them.
import { indexes, type Scan } from '../text/scan.js'
import { isGivenName, placeLength } from './words.js'

/** "X200" is a model. A longer code after a name is that person's document or booking. */
const MAX_MODEL = 5
const TRAVEL_REACH = 8

export const namesThing = (scan: Scan, i: number): boolean => scan.is(i, 'venue') || scan.isCue(i, 'thing')

/** A word for a firm or a venue that is nobody's family name, as Hall and Park are. */
export const isCompany = (scan: Scan, i: number): boolean => namesThing(scan, i) && !scan.isListed(i, 'family')

/** "Ford Sierra", "Hotel Adlon", "St. Anna". */
function followsTitleWord(scan: Scan, first: number): boolean {
  const isJoined = /^[ -]$/.test(scan.gap(first)) || (scan.gap(first) === '. ' && scan.word(first - 1) === 'st')
  const isMake = scan.is(first - 1, 'vehicle') && (scan.at(first - 1).capital || !scan.at(first).capital)
  return isJoined && (isMake || namesThing(scan, first - 1))
}

/** "Victoria station", "Denny's Grill", "Archer AX55", "Marks & Spencer". */
function precedesTitleWord(scan: Scan, last: number): boolean {
  if (scan.gap(last + 1) === ' & ') return !isGivenName(scan, last + 1)
  const next = scan.gap(last + 1) === "'" ? last + 2 : last + 1
  const { capital, hasDigit } = scan.at(next)
  if (!/^[ -]$/.test(scan.gap(next))) return false
  return capital && hasDigit ? scan.length(next) <= MAX_MODEL : namesThing(scan, next) && (capital || next === last + 1)
}

/** "A restaurant called Aubaine", "a place named Franze & Evans". */
function isCalledVenue(scan: Scan, first: number): boolean {
  const verb = scan.gap(first) === ' & ' ? first - 2 : first - 1
  return /^(?:called|named?)$/.test(scan.word(verb)) && scan.is(verb - 1, 'venue', 'maybeStreet')
}

/** "A flight to Florence", "directions from Forbes", or the answer to "Where to?". */
function isDestination(scan: Scan, first: number): boolean {
  if (first === 0) return scan.asked.has('address') && !scan.asked.has('name')
  if (!/^(?:to|from|at|on|of)$/.test(scan.word(first - 1))) return false
  const isTravel = (i: number): boolean => scan.is(i, 'travel') && (i === first - 2 || !scan.is(i, 'common'))
  return scan.is(first - 2, 'travel') || indexes(first - TRAVEL_REACH, first - 2).some(isTravel)
}

/** "Craig and Main" is where two streets cross, and so is "Forbes and Murray" at the end of a journey. */
function isCorner(scan: Scan, first: number): boolean {
  const streets = [first, first + 2]
  if (scan.word(first + 1) !== 'and' || scan.endsClause(first) || scan.endsClause(first + 1)) return false
  if (streets.some((i) => scan.is(i, 'streetName') && (scan.at(i).capital || scan.endsClause(i)))) return true
  const arePeople = streets.some((i) => scan.is(i, 'givenName') || !scan.at(i).capital)
  return !arePeople && (isDestination(scan, first) || /^(?:at|on)$/.test(scan.word(first - 1)))
}

function isPlace(scan: Scan, first: number, last: number): boolean {
  if (placeLength(scan, first - 1) > 1 || placeLength(scan, first) > 1) return true
  if (last > first) return false
  const isCity = scan.isListed(first, 'place') && !scan.is(first, 'givenName') && isDestination(scan, first)
  return isCity || isCorner(scan, first) || isCorner(scan, first - 2)
}

export function isPartOfTitle(scan: Scan, first: number, last: number): boolean {
  const holdsTitleWord = scan.is(first, 'vehicle') || indexes(first, last).some((i) => isCompany(scan, i))
  if ((last > first && holdsTitleWord) || scan.gap(first).endsWith('«')) return true
  const isBesideTitleWord = followsTitleWord(scan, first) || precedesTitleWord(scan, last)
  return isBesideTitleWord || isCalledVenue(scan, first) || isPlace(scan, first, last)
}
