import { ibanLength } from '../detectors/iban.js'
import { labelAt } from '../text/label.js'
import type { Scan } from '../text/scan.js'
import type { Span } from '../types.js'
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

function kindsOfNumber(scan: Scan, text: string, start: number): Tail['kinds'] {
  const { length } = squeeze(text)
  const { direct, near } = labelAt(scan, start)
  if (direct.has('reference')) return []
  const kinds: Tail['kinds'] = []
  if (length < 15 && /^[2-6]\d{3}/.test(text) && (near.has('card') || IN_FOURS.test(text)))
    kinds.push({ type: 'CARD', min: text.startsWith('3') ? 15 : 16, max: 16, named: near.has('card') })
  if (length < 9 && near.has('nationalId')) kinds.push({ type: 'NATIONAL_ID', min: 9, max: 12 })
  const mayBePhone = near.has('phone') || scan.asked.has('number') || /^[+0]/.test(text)
  if (mayBePhone && /^(?:\+\d?)?\d{3,8}$/.test(text.replace(/[^+\d]/g, '')))
    kinds.push({ type: 'PHONE', min: 9, max: 13 })
  return kinds
}

function kindsOfIban(text: string, country: string): Tail['kinds'] {
  const whole = ibanLength(country.trim().toLowerCase()) ?? 0
  return squeeze(text).length < whole ? [{ type: 'IBAN', min: whole, max: whole }] : []
}

function tailOf(scan: Scan, hash: Hash): Tail | undefined {
  const offset = Math.max(0, scan.lower.length - END_LENGTH)
  const end = scan.lower.slice(offset).trimEnd()
  const number = scan.at(scan.tokens.length - 1).hasDigit ? NUMBER_AT_END.exec(scan.text.slice(offset).trimEnd()) : null
  if (number) {
    const kinds = number[1] ? kindsOfIban(number[0], number[1]) : kindsOfNumber(scan, number[0], offset + number.index)
    return kinds.length > 0 ? { kinds, parts: [hashed('', squeeze(number[0].toLowerCase()), hash)] } : undefined
  }
  const isAboutMail = scan.asked.has('email') || scan.phrases.some(({ first }) => scan.at(first).asks.has('email'))
  const [mailbox, at] = (isAboutMail || /[@._]\S*\w$|@$/.test(end) ? MAILBOX_AT_END.exec(end) : null) ?? []
  if (!mailbox) return undefined
  // A `min` of 1 says that the at sign has come already.
  return { kinds: [{ type: 'EMAIL', min: at ? 1 : 0, max: 0 }], parts: [hashed('', squeeze(mailbox), hash)] }
}

function restOfMail(scan: Scan, { kinds: [kind] }: Tail): Span | undefined {
  const domain =
    kind?.type === 'EMAIL' && (kind.min ? REST_OF_DOMAIN : DOMAIN_AT_START).exec(scan.lower.slice(0, END_LENGTH))
  return domain ? { type: 'EMAIL', start: Number(domain[0].startsWith(' ')), end: domain[0].length } : undefined
}

function restOfNumber(scan: Scan, { kinds, parts }: Tail): Span | undefined {
  const [, lead = '', digits = ''] = NUMBER_AT_START.exec(scan.lower.slice(0, END_LENGTH)) ?? []
  if (!digits || scan.isQuantity(scan.indexAt(lead.length))) return undefined
  let part = ''
  for (const group of digits.split(/(?=[ -])/)) {
    part += group
    const total = lengthOf(parts) + squeeze(part).length
    const kind = kinds.find(({ min, max }) => total >= min && total <= max)
    // The expiry date may follow a card's last group in the same run of digits.
    if (kind && (kind.type === 'CARD' || kind.type === 'IBAN' || part === digits))
      return { type: kind.type, start: lead.length, end: lead.length + part.length }
  }
  return undefined
}

/**
 * Joins a user's turn to the tail of the one before. If together they are one value, it marks this turn's part and
 * gives the earlier parts, to be remembered and rewritten. It also gives the tail for the next turn.
 */
export function joinSplit(scan: Scan, tail: Tail | undefined, hash: Hash): { earlier: HashedValue[]; tail?: Tail } {
  if (!tail) return { earlier: [], tail: tailOf(scan, hash) }
  const rest = restOfMail(scan, tail) ?? restOfNumber(scan, tail)
  if (rest) {
    scan.spans.unshift(rest)
    return { earlier: tail.parts.map((part) => ({ ...part, type: rest.type })) }
  }
  // A turn of nothing but digits may be a middle part.
  const isDigits = /^ ?\d(?:[ -]?\d){0,30} ?$/.test(scan.lower) && tail.parts.length < MAX_PARTS - 1
  const parts = isDigits ? [...tail.parts, hashed('', squeeze(scan.lower), hash)] : undefined
  const kinds = tail.kinds.filter(({ min }) => parts && lengthOf(parts) < min)
  return { earlier: [], tail: parts && kinds.length > 0 ? { kinds, parts } : tailOf(scan, hash) }
}
