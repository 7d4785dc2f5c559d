import { postcodeAt } from '../detectors/postcode.js'
import { placeLength } from '../names/words.js'
import { outside } from '../spans.js'
import { indexes, type Scan } from '../text/scan.js'
import type { Range, Span } from '../types.js'

/** A city stands after its street, and is not the start of a street's name: "12, London Road". */
function isCity(scan: Scan, i: number, first: number, last: number): boolean {
  const next = i + placeLength(scan, i)
  if (next === i || next > last + 1) return false
  const followsPostcode = postcodeAt(scan, i - 1) || (i - 2 > first && postcodeAt(scan, i - 2))
  if (!/[,\n]/.test(scan.gap(i)) && !followsPostcode && !(scan.is(i - 1, 'street') && i > first + 2)) return false
  if (next > last || scan.opensClause(next)) return true
  if (scan.at(next).hasDigit) return postcodeAt(scan, next) !== undefined
  return scan.length(next) <= 3 && !scan.is(next, 'street', 'maybeStreet', 'streetBefore')
}

/** Cuts a large city out of each address. It identifies nobody, and tells staff which depot or branch a chat is about. */
export function withoutCities(scan: Scan, spans: Span[]): Span[] {
  const cities: Range[] = []
  const cut = spans.flatMap((span) => {
    if (span.type !== 'ADDRESS') return span
    const [first, last] = [scan.indexAt(span.start), scan.indexAt(span.end - 1)]
    const city = indexes(first + 1, last).find((i) => isCity(scan, i, first, last))
    if (city === undefined) return span
    const next = city + placeLength(scan, city)
    cities.push({ start: scan.at(city).start, end: scan.at(next - 1).end })
    const street = { ...span, end: scan.at(city - 1).end }
    return next <= last ? [street, { ...span, start: scan.at(next).start }] : street
  })
  // Nancy and Florence are not people here.
  return outside(cut, cities)
}
