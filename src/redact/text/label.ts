import type { Cue } from '../languages/language.js'
import { noTags, type Tags } from '../tags.js'
import type { Scan } from './scan.js'

/** What the words around a value, or the question before it, call it. */
export interface Label {
  /** The cue right before it: "order number is …". Only this one can veto strong evidence. */
  direct: Tags<Cue>
  /** The nearest cue within a few words. */
  near: Tags<Cue>
  /** Every cue within a few words. */
  any: Tags<Cue>
}

const LABELS: Cue[] = ['card', 'account', 'phone', 'nationalId', 'passport', 'reference', 'version']
const NUMBERS: Cue[] = [...LABELS, 'customerAccount', 'pin', 'postcode', 'plate']
const REACH = 10
const ANSWER_REACH = 6

/** Whether a token may stand between a cue and its value. A number of a list shares the label of the one before it. */
function leadsOn(scan: Scan, i: number, value: number): boolean {
  if (scan.at(i).hasDigit) return scan.length(i) === scan.length(value) && scan.length(i) > 6
  return scan.is(i, 'link') && !scan.is(i, 'towards')
}

function labelBefore(scan: Scan, value: number): Label {
  const label: Label = { direct: noTags(), near: noTags(), any: scan.asked }
  let isDirect = true
  for (let i = value - 1; i >= Math.max(0, value - REACH); i--) {
    const { cue } = scan.at(i)
    if (!cue.isEmpty) label.any = label.any.with(cue.names)
    // "Id" says less than the word before it: "passport id".
    if (label.near.isEmpty && cue.hasAny(LABELS) && !(scan.word(i) === 'id' && scan.isCue(i - 1, ...LABELS))) {
      label.near = cue.only(LABELS)
      if (isDirect && !/^[,.!]\s/.test(scan.gap(i + 1))) label.direct = label.near
    }
    isDirect &&= leadsOn(scan, i, value)
  }
  return label
}

/** "… is my SSN", "… мой снилс". */
function cueAfter(scan: Scan, last: number): Tags<Cue> {
  const my = scan.is(last + 1, 'copula') ? last + 2 : last + 1
  if (!scan.is(my, 'my')) return noTags()
  const { cue } = scan.at(my + 1)
  return cue.with(scan.at(my + 2).cue.names).only(LABELS)
}

export function labelAt(scan: Scan, start: number, end = start + 1): Label {
  const first = scan.indexAt(start)
  const label = labelBefore(scan, first)
  if (!label.near.isEmpty) return label
  const after = cueAfter(scan, scan.indexAt(end - 1))
  if (!after.isEmpty) return { ...label, direct: after, near: after }
  // The question labels its answer. If it asked for several things, the value's own shape must tell them apart.
  const asked = scan.asked.only([...LABELS, 'customerAccount'])
  const isSure = scan.asked.only(NUMBERS).names.length === 1 && first <= ANSWER_REACH
  const near = asked.hasOtherThan('reference') ? asked.without(['reference']) : asked
  return { ...label, direct: isSure ? asked : label.direct, near }
}

/** Whether the number or code at a token is called an order's, a parcel's or the like. */
export const isReference = (scan: Scan, i: number): boolean =>
  labelAt(scan, scan.at(i).start).direct.has('reference') || /[#-]$/.test(scan.gap(i))
