import { detectAddresses } from './detectors/address.js'
import { detectTokens } from './detectors/api-tokens.js'
import { detectBirthDates } from './detectors/birth-date.js'
import { detectCardDetails } from './detectors/card-details.js'
import { detectEmails } from './detectors/email.js'
import { detectFields } from './detectors/fields.js'
import { detectHealth } from './detectors/health.js'
import { detectIps } from './detectors/ip.js'
import { detectLinkTokens } from './detectors/link-tokens.js'
import { detectNumbers } from './detectors/numbers.js'
import { detectPasswords } from './detectors/password.js'
import { detectPins } from './detectors/pin.js'
import { detectPlates } from './detectors/plate.js'
import { detectPostcodes } from './detectors/postcode.js'
import { detectUsernames } from './detectors/username.js'
import { detectCuedNames } from './names/cued.js'
import { detectUncuedNames } from './names/uncued.js'
import { compilePattern } from './patterns.js'
import { outside, replaceSpans } from './spans.js'
import { fold, unfold } from './text/fold.js'
import { Scan, type Setting } from './text/scan.js'
import type { Range, Redactor, RedactorOptions, Span } from './types.js'
import { finderOf } from './values/known.js'
import { markValues } from './values/mark.js'

/** Where two detectors find the same text, the earlier one names it. */
const DETECTORS = [
  detectTokens,
  detectLinkTokens,
  detectEmails,
  detectIps,
  detectBirthDates,
  detectNumbers,
  detectFields,
  detectPasswords,
  detectPins,
  detectCardDetails,
  detectPlates,
  detectUsernames,
  detectAddresses,
  detectPostcodes,
  detectHealth,
  detectCuedNames,
  detectUncuedNames
]

const PLACEHOLDER = /\[REDACTED:(?:[A-Z][A-Z\d_]{0,39})\]/g
const TYPE = /^[A-Z][A-Z\d_]{0,39}$/

/** Hides earlier placeholders, whose CARD or PHONE would otherwise act as a cue. */
const hidePlaceholders = (text: string): string =>
  text.replace(PLACEHOLDER, (found) => (/\d{4}/.test(found) ? found : `[${'~'.repeat(found.length - 2)}]`))

/** A team's options, compiled. */
export interface Rules {
  kept(scan: Scan): Range[]
  markPatterns(scan: Scan): void
}

export function compileRules(options: RedactorOptions): Rules {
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

  return {
    kept: (scan) => keep.flatMap((find) => find(scan.text)),
    markPatterns(scan) {
      for (const { type, find } of patterns) for (const { start, end } of find(scan.text)) scan.mark(type, start, end)
    }
  }
}

export function detect(scan: Scan): void {
  for (const detector of DETECTORS) detector(scan)
}

/** Folds a text, lets `find` say what is personal in it, and replaces that in the original. */
export function redactWith(
  text: string,
  role: string,
  setting: Setting | undefined,
  find: (scan: Scan) => Span[]
): string {
  const folded = fold(text)
  const spans = find(new Scan(hidePlaceholders(folded.text), role, setting)).map((span) => unfold(folded, span))
  return replaceSpans(text, spans)
}

export function createRedactor(options: RedactorOptions = {}): Redactor {
  const rules = compileRules(options)
  return (text, context) => {
    if (typeof text !== 'string')
      throw new TypeError(`redact() takes a string, not ${typeof text}. For JSON, use redactValue().`)
    return redactWith(text, context?.role ?? 'user', undefined, (scan) => {
      detect(scan)
      // What the host or the team names outright is redacted even inside kept text.
      const detected = outside(scan.spans.splice(0), rules.kept(scan))
      if (context?.known?.length) markValues(scan, finderOf(context.known))
      rules.markPatterns(scan)
      return scan.spans.concat(detected)
    })
  }
}

/** Replaces personal data and secrets in a text by placeholders such as `[REDACTED:CARD]`. */
export const redact: Redactor = createRedactor()
