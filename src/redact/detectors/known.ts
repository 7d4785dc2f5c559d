import { LruMap } from 'toad-cache'
import { languages } from '../languages/index.js'
import { Word } from '../languages/language.js'
import { fold, lowerCase } from '../text/fold.js'
import type { Scan } from '../text/scan.js'
import { isAlphanumeric } from '../text/tokens.js'
import type { KnownValue, RedactionType } from '../types.js'

const formsByName = new LruMap<Set<string>>(500)

function formsOf(name: string): Set<string> {
  const cached = formsByName.get(name)
  if (cached) return cached
  const forms = new Set([name, ...(name.length > 2 ? languages.flatMap(({ inflect }) => inflect?.(name) ?? []) : [])])
  formsByName.set(name, forms)
  return forms
}

function guessType(value: string): RedactionType {
  if (value.includes('@')) return 'EMAIL'
  if (/^\+?[\d ()-]{7,}$/.test(value)) return value.replace(/\D/g, '').length > 15 ? 'CARD' : 'PHONE'
  if (/^[a-z]{2}\d\d[a-z\d ]{11,}$/.test(value)) return 'IBAN'
  return /\d/.test(value) && value.includes(' ') ? 'ADDRESS' : 'PERSON'
}

function markNameParts(scan: Scan, name: string): void {
  for (const part of name.match(/\p{L}{2,}/gu) ?? []) {
    const forms = formsOf(part)
    scan.tokens.forEach(({ word, capital }, i) => {
      // Will and May are names only with a capital.
      if ((word & (Word.common | Word.month | Word.particle) && !capital) || !forms.has(scan.word(i))) return
      scan.markTokens('PERSON', i, i)
    })
  }
}

/** The letters and digits of a text, each with its position, so that a value is found however it is spaced. */
function squeeze(lower: string): { text: string; positions: number[] } {
  const positions: number[] = []
  let text = ''
  for (const { 0: run, index } of lower.matchAll(/[\p{L}\p{N}]+/gu)) {
    text += run
    for (let i = 0; i < run.length; i++) positions.push(index + i)
  }
  return { text, positions }
}

export function detectKnown(scan: Scan, known: readonly KnownValue[]): void {
  if (known.length === 0) return
  const { text, positions } = squeeze(scan.lower)
  for (const entry of known) {
    const value = lowerCase(fold(typeof entry === 'string' ? entry : entry.value).text).trim()
    const type = typeof entry === 'string' ? guessType(value) : entry.type
    if (type === 'PERSON' && !/\d/.test(value)) markNameParts(scan, value)
    // A phone number is typed with or without its country code.
    const needle = squeeze(value).text.slice(type === 'PHONE' ? -9 : 0)
    // A short id such as "42" would take amounts and dates with it.
    if (typeof entry === 'string' && /^\d{1,4}$/.test(needle)) continue
    if (needle.length < 2 || (type === 'PERSON' && /^[a-z]+$/.test(value))) continue
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + needle.length)) {
      const found = positions[at] ?? 0
      const prefix =
        type === 'PHONE' ? /(?:\+\d{1,3}[ -]?\(?)?\d{0,3}$/.exec(scan.lower.slice(Math.max(0, found - 9), found)) : null
      const start = found - (prefix?.[0].length ?? 0)
      const end = (positions[at + needle.length - 1] ?? 0) + 1
      const inWord = isAlphanumeric(scan.lower, start - 1) || isAlphanumeric(scan.lower, end)
      if (!inWord || needle.length >= 8) scan.mark(type, start, end)
    }
  }
}
