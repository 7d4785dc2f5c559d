import { isValidPhoneNumber } from 'libphonenumber-js/min'
import { languages } from '../languages/index.js'
import type { NumberRun } from '../text/numbers.js'
import { matchAt, type Scan } from '../text/scan.js'

const regions = languages.flatMap((language) => language.phoneRegions ?? [])

/** Layouts that hardly anything but a phone number has. */
const LAYOUTS = [
  /(?:\b1[ .-]|\b001-)?\b[2-9]\d\d[ .-]\d{3}[ .-]\d{4}\b/,
  /(?:\b\d{1,3}[ -]?)?\(\d{2,5}\)[ -]?\d{2,4}(?:[ -]?\d{2,4}){1,2}\b/,
  /(?:\b[78][ -]?|\b)\d{3}[ -]\d{3}[ -]?\d\d[ -]\d\d\b/,
  /\b[78][ -]?[3489]\d\d[ -]\d{3}[ -]?\d{4}\b/,
  /\b0[1-9]\d{0,3}[ -]\d{3,4} ?\d{3,4}\b/
]
const LAYOUT = new RegExp(LAYOUTS.map(({ source }) => source).join('|'), 'g')
const INTERNATIONAL = /^(?!\+\d+\.\d\d$)\(?\+ ?\(?[1-9](?:\D{0,3}\d){6,14}(?!\d)/
const SHORT_GROUPS = /^\d{1,4}(?:[ -]\d{1,4})?(?:[ -]\d{2,4}){2,}$|^\d{3}-\d\d-\d\d$|^[2-9]\d\d-\d{4}$/
/** An amount in thousands, or the three fours of a parcel or a gift card. */
const OTHER_GROUPS = /^[1-9]\d{0,2}(?:[ .]\d{3})+$|^\d{4}(?:[ -]\d{4}){2}$/
const RISING = /^1?2?3?4?5?6?7?8?9?(?:1\d)*$/
const NATIONAL = /^(?:0\d{8,10}|[78]\d{10}|358\d{8,9})$/
const AREA_AND_SLASH = /^0[1-9]\d{1,3} ?\/ ?\d{5,8}$/
const EXTENSION = / ?(?:x|ext\.? ?|доб\.? ?)\d{1,5}\b/y

/** A numbering plan takes long to consult. Past this many numbers in one text, a likely number is simply redacted. */
const MAX_LOOKUPS = 50

/** Nobody spells out a number digit by digit unless it matters. Digits that only rise are a list. */
const isDictated = ({ text, digits, label }: NumberRun): boolean =>
  /\b\d \d \d\b/.test(text) && digits.length >= 7 && !label.near.has('reference') && !RISING.test(digits)

/** A cue a few words before it, or straight after it: "555 0142 (office phone)". */
function isNearCue(scan: Scan, { text, digits, label, end }: NumberRun): boolean {
  const isGrouped = text !== digits
  if (label.near.has('phone')) return isGrouped || (digits.length > 8 && digits.length < 12)
  if (!label.near.isEmpty) return false
  const next = scan.indexAt(end)
  const isCueNext =
    scan.isCue(next, 'phone') && /^ ?[-(]? ?$/.test(scan.gap(next)) && (isGrouped || scan.opensClause(next))
  return isCueNext || /^00[1-9]\d{8,}$/.test(digits)
}

/** With no cue but "number", the way it is grouped must do. */
function isGroupedAsPhone(scan: Scan, { text, digits, label, end }: NumberRun): boolean {
  if (label.near.has('reference', 'version') || (text.includes('/') && !AREA_AND_SLASH.test(text))) return false
  const isGrouped = text !== digits
  const isAboutOrder = [0, 1, 2].some((ahead) => scan.isCue(scan.indexAt(end) + ahead, 'reference'))
  if (label.any.has('number') && !isAboutOrder && (isGrouped || digits.length === 10)) return true
  if (digits.startsWith('0')) return isGrouped && digits.length > 8
  return digits.length <= 12 && SHORT_GROUPS.test(text) && !OTHER_GROUPS.test(text)
}

function isWholePhone(scan: Scan, run: NumberRun, position: number): boolean {
  const { text, digits, label, embedded } = run
  if (isDictated(run)) return true
  if (digits.length > 15) return false
  if (label.direct.has('phone')) return true
  if (embedded || digits.length < 7) return false
  if (isNearCue(scan, run)) return true
  if (!NATIONAL.test(text)) return isGroupedAsPhone(scan, run)
  return position > MAX_LOOKUPS || regions.some((region) => isValidPhoneNumber(digits, region))
}

/** "415. 555. 0132". With commas it could be a list of amounts, unless it has a cue or a group that opens with a zero. */
export function isPausedPhone({ text, digits, label }: NumberRun): boolean {
  if (digits.length < 9 || digits.length > 13 || label.near.has('reference') || !/[.,] /.test(text)) return false
  return label.near.has('phone') || /^\+|\b0\d/.test(text) || /^[2-9]\d\d\. \d{3}\. \d{4}$/.test(text)
}

export function detectPhone(scan: Scan, run: NumberRun, position: number): void {
  const mark = (start: number, end: number): void =>
    scan.mark('PHONE', start, end + (matchAt(EXTENSION, scan.lower, end)?.[0].length ?? 0))
  const international = INTERNATIONAL.exec(run.text)
  if (international) mark(run.start, run.start + international[0].length)
  else if (run.label.direct.has('reference', 'version')) return
  else if (isWholePhone(scan, run, position)) return mark(run.start, run.end)
  // Long references are printed in even groups, some of which resemble a phone number.
  if (run.embedded || /^\d{1,5}(?: \d{4,5}){3}/.test(run.text)) return
  scan.each(LAYOUT, run.text, (_, start, end) => {
    if (!/[-./]/.test(run.text.charAt(start - 1) + run.text.charAt(end))) mark(run.start + start, run.start + end)
  })
}
