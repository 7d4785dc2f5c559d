import type { RedactContext, RedactionType, Redactor } from './types.js'

/** Keys that say what their whole value is, in snake case. */
const SENSITIVE_KEYS: [RegExp, RedactionType][] = [
  [
    /(?:^|_)(?:password|passwd|pwd|passphrase|passcode|secret|token|(?:api|private|access|secret)_?key|authorization|cookie|credentials?|pin|cv[vc]2?|otp|пароль|salasana)$/,
    'SECRET'
  ],
  [/(?:^|_)(?:phone|telephone|mobile|tel|msisdn|телефон|puhelin)(?:_?(?:number|numero))?s?$/, 'PHONE'],
  [/(?:^|_)(?:ssn|national_id|tax_id|hetu|henkilötunnus|snils|снилс|инн)$/, 'NATIONAL_ID'],
  [/(?:^|_)(?:passport|паспорт|passi)(?:_?(?:number|no))?$/, 'PASSPORT'],
  [
    /(?:^|_)(?:street|address_?(?:line_?)?\d|(?:shipping|billing|home|delivery|street)_address|адрес|osoite)$/,
    'ADDRESS'
  ],
  [/(?:^|_)(?:diagnosis|diagnoses|allergies|medications?|диагноз|diagnoosi)$/, 'HEALTH'],
  [
    /(?:^|_)(?:(?:first|last|full|middle|given|family|customer|holder|sur)_?name|cardholder|фио|фамилия|etunimi|sukunimi)$/,
    'PERSON'
  ]
]
/** These take their meaning from the key above them: `card.number`. */
const GENERIC_KEY = /^(?:number|value|id)$/
/** The only keys that vouch for a number which would pass for a card's. Anything can be called `id` or `reference`. */
const NUMBERED_KEY =
  /order|invoice|transaction|txn|tracking|parcel|shipment|booking|reservation|ticket|receipt|item|product|sku|serial|barcode|gift|voucher|loyalty|заказ|трек|накладн|tilau|lasku|viite|seuranta/i
const CARD_LENGTH = /(?:\p{Nd}\P{Nd}{0,3}){12}/u
const countCards = (text: string): number => text.split('[REDACTED:CARD]').length - 1
const MAX_DEPTH = 100

function typeOfKey(key: string): RedactionType | undefined {
  const snake = key
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[ .-]/g, '_')
    .toLowerCase()
  return SENSITIVE_KEYS.find(([pattern]) => pattern.test(snake))?.[1]
}

/**
 * A copy of a JSON value with every string and key redacted. A key is context for its value, so `orderId` protects a
 * number that `phone` would not. A number that is redacted becomes a string.
 */
export function redactValue(value: unknown, redactor: Redactor, context?: RedactContext): unknown {
  function redactUnder(key: string, text: string): string {
    if (!key) return redactor(text, context)
    const lead = `${key.slice(-60)}: `
    const together = redactor(lead + text, context)
    if (!together.startsWith(lead)) return redactor(text, context)
    const redacted = together.slice(lead.length)
    if (NUMBERED_KEY.test(lead) || !CARD_LENGTH.test(redacted)) return redacted
    const alone = redactor(redacted, context)
    return countCards(alone) > countCards(redacted) ? alone : redacted
  }

  function visit(node: unknown, key: string, type: RedactionType | undefined, depth: number): unknown {
    if (depth > MAX_DEPTH)
      throw new TypeError(`Cannot redact a value that is circular or nested more than ${MAX_DEPTH} levels deep.`)
    if (typeof node === 'string' || typeof node === 'number' || typeof node === 'bigint') {
      const text = String(node)
      if (type && text) return `[REDACTED:${type}]`
      // Fractions and short numbers are amounts and settings.
      if (typeof node !== 'string' && !/^\d{7,}$/.test(text)) return node
      const redacted = redactUnder(key, text)
      return redacted === text ? node : redacted
    }
    if (node === null || typeof node !== 'object') return node
    if (Array.isArray(node)) return node.map((item) => visit(item, key, type, depth + 1))
    if (node instanceof Date) return node
    const taken = new Map<string, number>()
    return Object.fromEntries(
      Object.entries(node).map(([name, child]) => {
        const redacted = redactor(name, context)
        // Two keys may redact to the same placeholder, and both values must survive.
        const count = (taken.get(redacted) ?? 0) + 1
        taken.set(redacted, count)
        return [
          count > 1 ? `${redacted} (${count})` : redacted,
          visit(child, GENERIC_KEY.test(name) ? `${key} ${name}` : redacted, typeOfKey(name) ?? type, depth + 1)
        ]
      })
    )
  }

  return visit(value, '', undefined, 0)
}
