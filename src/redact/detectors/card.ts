import { groupsOf, type NumberRun } from '../text/numbers.js'
import type { Scan } from '../text/scan.js'
import type { Range } from '../types.js'
import { isEan13, passesLuhn } from './checksums.js'

/** The prefixes and lengths that card networks issue. */
const ISSUED =
  /^(?:[2-68]\d{15}|(?:3[47]\d\d|1800|2131)\d{11}|3[0689]\d{12}|4\d{12}|(?:4\d|5[06-8]|6\d|22|35)\d{16,17})$/
const IN_FOURS = /^[2-6]\d{3}([ -])\d{4}\1\d{4}\1\d{4}$/
/** Narrower than `ISSUED`: the ranges of the large networks, which gift and loyalty cards keep out of. */
const NETWORK = /^(?:4|5[1-5]|220[0-4]|22[2-9]|2[3-7]|3[47]|35[2-8]|6011|62|64[4-9]|65)/
const AS_PRINTED = /^\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{5})$/

const isCardNumber = (digits: string): boolean => ISSUED.test(digits) && passesLuhn(digits) && !isEan13(digits)

/** A mistyped card number gives away as much as a right one, so the nearer the cue, the less is checked. */
function isCalledCard({ digits, label, embedded }: NumberRun): boolean {
  if (label.direct.has('card')) return true
  if (label.near.has('card')) return digits.length === 16 || passesLuhn(digits)
  return label.any.has('card') && !embedded && passesLuhn(digits)
}

export function isCard(run: NumberRun): boolean {
  const { digits, text, label, embedded } = run
  if (digits.length < 12 || digits.length > 19 || text.startsWith('+')) return false
  // Only a valid number, typed as it is printed, outweighs a veto.
  if (label.direct.has('reference', 'nationalId'))
    return !embedded && AS_PRINTED.test(text) && NETWORK.test(digits) && isCardNumber(digits)
  if (isCalledCard(run) || (IN_FOURS.test(text) && !label.near.has('reference'))) return true
  return isCardNumber(digits) && (!embedded || /\D/.test(text) || label.near.isEmpty)
}

/** The valid card numbers that some groups of a run make up, each group with so many digits or more. */
function cardsIn(run: NumberRun, shortestGroup: number): (Range & { digits: string })[] {
  const groups = groupsOf(run)
  return groups.flatMap(({ start }, first) => {
    let digits = ''
    for (const group of groups.slice(first, first + 16)) {
      if (group.digits.length < shortestGroup) break
      digits += group.digits
      if (digits.length >= 15 && isCardNumber(digits)) return { start, end: group.end, digits }
      if (digits.length >= 16) break
    }
    return []
  })
}

function markAll(scan: Scan, cards: Range[]): boolean {
  for (const { start, end } of cards) scan.mark('CARD', start, end)
  return cards.length > 0
}

/** Cards that run into other digits, such as an expiry date or a second card. */
export function markCardsInside(scan: Scan, run: NumberRun): boolean {
  const isVetoed = run.label.direct.has('reference', 'nationalId')
  if (run.embedded || run.digits.length <= (isVetoed ? 19 : 16)) return false
  const cards = cardsIn(run, 4).filter(({ digits }) => !isVetoed || NETWORK.test(digits))
  return markAll(scan, cards)
}

/** Cards with a pause after each group. Some part of a long list passes for a card by chance, so one must open or end it. */
export function markPausedCards(scan: Scan, run: NumberRun): boolean {
  if (run.label.near.has('card') && /^\d{15,16}$/.test(run.digits)) return markAll(scan, [run])
  const isAtEdge = ({ start, end }: Range): boolean => start === run.start || end === run.end
  const cards = cardsIn(run, 2).filter((card) => isAtEdge(card) && NETWORK.test(card.digits))
  return markAll(scan, cards)
}
