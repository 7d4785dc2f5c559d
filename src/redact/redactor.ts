import { detectAddresses } from './detectors/address.js'
import { detectTokens } from './detectors/api-tokens.js'
import { detectEmails } from './detectors/email.js'
import { detectHealth } from './detectors/health.js'
import { detectIps } from './detectors/ip.js'
import { detectKnown } from './detectors/known.js'
import { detectNumbers } from './detectors/numbers.js'
import { detectPasswords } from './detectors/password.js'
import { detectPersons } from './detectors/person.js'
import { detectPins } from './detectors/pin.js'
import { compilePattern } from './patterns.js'
import { outside, replaceSpans } from './spans.js'
import { fold, unfold } from './text/fold.js'
import { Scan } from './text/scan.js'
import type { Redactor, RedactorOptions } from './types.js'

/** Where two detectors find the same text, the earlier one names it. */
const DETECTORS = [
  detectTokens,
  detectEmails,
  detectIps,
  detectNumbers,
  detectPasswords,
  detectPins,
  detectAddresses,
  detectHealth,
  detectPersons
]

const PLACEHOLDER = /\[REDACTED:(?:[A-Z][A-Z\d_]{0,39})\]/g
const TYPE = /^[A-Z][A-Z\d_]{0,39}$/

/** Hides earlier placeholders, whose CARD or PHONE would otherwise act as a cue. */
const hidePlaceholders = (text: string): string =>
  text.includes('[REDACTED:')
    ? text.replace(PLACEHOLDER, (found) => (/\d{4}/.test(found) ? found : `[${'~'.repeat(found.length - 2)}]`))
    : text

export function createRedactor(options: RedactorOptions = {}): Redactor {
  for (const [name, value] of Object.entries(options)) {
    if (name !== 'patterns' && name !== 'keep')
      throw new TypeError(`Unknown redaction option "${name}". Use "patterns" or "keep".`)
    if (value !== undefined && !Array.isArray(value)) throw new TypeError(`Redaction option ${name} must be an array.`)
  }
  const keep = (options.keep ?? []).map((pattern, i) => compilePattern(pattern, `keep[${i}]`))
  const patterns = (options.patterns ?? []).map(({ type, pattern }, i) => {
    if (typeof type !== 'string' || !TYPE.test(type)) {
      throw new TypeError(
        `Redaction option patterns[${i}] has the type ${JSON.stringify(type)}. Give it a name in capitals, such as "MEMBER_ID".`
      )
    }
    return { type, find: compilePattern(pattern, `patterns[${i}]`) }
  })

  return (text, context) => {
    if (typeof text !== 'string')
      throw new TypeError(`redact() takes a string, not ${typeof text}. For JSON, use redactValue().`)
    const folded = fold(text)
    const scan = new Scan(hidePlaceholders(folded.text), context?.role ?? 'user')
    for (const detect of DETECTORS) detect(scan)
    // What the host or the team names outright is redacted even inside kept text.
    const detected = outside(
      scan.spans.splice(0),
      keep.flatMap((find) => find(scan.text))
    )
    if (context?.known) detectKnown(scan, context.known)
    for (const { type, find } of patterns) for (const { start, end } of find(scan.text)) scan.mark(type, start, end)
    const spans = scan.spans.concat(detected)
    return spans.length === 0
      ? text
      : replaceSpans(
          text,
          spans.map((span) => unfold(folded, span))
        )
  }
}

/** Replaces personal data and secrets in a text by placeholders such as `[REDACTED:CARD]`. */
export const redact: Redactor = createRedactor()
