import { ibanLength } from '../detectors/iban.js'
import { Cue } from '../languages/language.js'
import { labelAt } from '../text/label.js'
import type { Scan } from '../text/scan.js'
import { type Hash, type HashedValue, hashed, squeeze } from '../values/value.js'

type Kind = 'CARD' | 'IBAN' | 'NATIONAL_ID' | 'PHONE' | 'EMAIL'

/** The end of the user's last turn, if it may be the first part of a value. It may be a card's, so it is kept hashed. */
export interface Tail {
  /** What it may turn out to be, and how many letters and digits the whole would have. */
  kinds: { type: Kind; min: number; max: number; named?: boolean }[]
  parts: HashedValue[]
}

const MAX_PARTS = 8
const END_LENGTH = 80
/** A country's code with a space after it needs capitals, or "is 4539" would begin an Icelandic IBAN. */
const NUMBER_AT_END =
  /(?<![\w#-])(?:([a-z]{2}|[A-Z][A-Za-z]|[A-Z]{2} )\d\d(?: ?[A-Za-z]{4})?|\+?\(?\d+\)?)(?:[ -]?\d)*(?=[ .,…-]*$)/
const NUMBER_AT_START = /^(\D{0,24}?)(?<![\w#$€£])(\d(?:[ -]?\d){0,30})(?![\w/:]|[.,]\d)/
const MAILBOX_AT_END = /(?<!\S)[\p{L}\d][\p{L}\d._+-]{1,63}(@[\p{L}\d-]*)?$/u
const DOMAIN_AT_START = /^ ?(?:@ ?|at )[\p{L}\d-]+(?:\.[\p{L}\d-]+)+/u
const REST_OF_DOMAIN = /^ ?[\p{L}\d-]*(?:\.[\p{L}\d-]+)+/u
const IN_FOURS = /^\d{4}(?:[ -]\d{4,6}){0,2}$/

/** A new question ends a value that was being typed, unless that was called a card: it then asks for the rest. */
export const survivesQuestion = (tail: Tail | undefined): boolean => tail?.kinds[0]?.named === true

const lengthOf = (parts: HashedValue[]): number => parts.reduce((sum, { length }) => sum + length, 0)

function kindsOfNumber(scan: Scan, [text, country]: RegExpExecArray, start: number): Tail['kinds'] {
  const { length } = squeeze(text)
  if (country) {
    const whole = ibanLength(country.trim().toLowerCase()) ?? 0
    return length < whole ? [{ type: 'IBAN', min: whole, max: whole }] : []
  }
  const { direct, near } = labelAt(scan, start)
  if (direct & Cue.reference) return []
  const kinds: Tail['kinds'] = []
  if (length < 15 && /^[2-6]\d{3}/.test(text) && (near & Cue.card || IN_FOURS.test(text)))
    kinds.push({ type: 'CARD', min: text.startsWith('3') ? 15 : 16, max: 16, named: (near & Cue.card) !== 0 })
  if (length < 9 && near & Cue.nationalId) kinds.push({ type: 'NATIONAL_ID', min: 9, max: 12 })
  if (
    length < (text.startsWith('+') ? 10 : 9) &&
    length > 2 &&
    (near & Cue.phone || scan.asked & Cue.number || /^[+0]/.test(text))
  )
    kinds.push({ type: 'PHONE', min: 9, max: 13 })
  return kinds
}

function tailOf(scan: Scan, hash: Hash): Tail | undefined {
  const offset = Math.max(0, scan.lower.length - END_LENGTH)
  const end = scan.lower.slice(offset).trimEnd()
  const number = scan.at(scan.tokens.length - 1).hasDigit ? NUMBER_AT_END.exec(scan.text.slice(offset).trimEnd()) : null
  if (number) {
    const kinds = kindsOfNumber(scan, number, offset + number.index)
    return kinds.length > 0 ? { kinds, parts: [hashed('', squeeze(number[0].toLowerCase()), hash)] } : undefined
  }
  const mayBeMailbox =
    scan.asked & Cue.email ||
    /[@._]\S*\w$|@$/.test(end) ||
    scan.phrases.some(({ first }) => scan.at(first).asks & Cue.email)
  const mailbox = mayBeMailbox ? MAILBOX_AT_END.exec(end) : null
  // A `min` of 1 says that the at sign has come already.
  return mailbox
    ? { kinds: [{ type: 'EMAIL', min: mailbox[1] ? 1 : 0, max: 0 }], parts: [hashed('', squeeze(mailbox[0]), hash)] }
    : undefined
}

/**
 * Joins a user's turn to the tail of the one before. If together they are one value, it marks this turn's part and
 * gives the earlier parts, to be remembered and rewritten. It also gives the tail for the next turn.
 */
export function joinSplit(scan: Scan, tail: Tail | undefined, hash: Hash): { earlier: HashedValue[]; tail?: Tail } {
  const complete = (type: Kind, start: number, end: number): { earlier: HashedValue[] } => {
    scan.spans.unshift({ type, start, end })
    return { earlier: tail?.parts.map((part) => ({ ...part, type })) ?? [] }
  }
  const [first] = tail?.kinds ?? []
  if (first?.type === 'EMAIL') {
    const domain = (first.min ? REST_OF_DOMAIN : DOMAIN_AT_START).exec(scan.lower.slice(0, END_LENGTH))
    if (domain) return complete('EMAIL', Number(domain[0].startsWith(' ')), domain[0].length)
  } else if (tail) {
    const [, lead = '', digits = ''] = NUMBER_AT_START.exec(scan.lower.slice(0, END_LENGTH)) ?? []
    // The expiry date may follow a card's last group in the same run of digits.
    const groups = digits.split(/(?=[ -])/)
    let part = ''
    for (const group of digits && !scan.isQuantity(scan.indexAt(lead.length)) ? groups : []) {
      part += group
      const total = lengthOf(tail.parts) + squeeze(part).length
      const kind = tail.kinds.find(
        ({ type, min, max }) => total >= min && total <= max && (type === 'CARD' || type === 'IBAN' || part === digits)
      )
      if (kind) return complete(kind.type, lead.length, lead.length + part.length)
    }
    const parts = part ? [...tail.parts, hashed('', squeeze(part), hash)] : []
    const kinds = tail.kinds.filter(({ min }) => lengthOf(parts) < min)
    if (part && part === scan.lower.trim() && kinds.length > 0 && parts.length < MAX_PARTS)
      return { earlier: [], tail: { kinds, parts } }
  }
  return { earlier: [], tail: tailOf(scan, hash) }
}
