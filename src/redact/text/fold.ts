import type { Range } from '../types.js'
import { dictatedDigits, type Edit } from './dictation.js'

/** Text with the accidents of typing, pasting, escaping and dictating ironed out, and the way back to the original. */
export interface Folded {
  text: string
  /** For each position in `text`, what it came from. Absent when nothing was changed. */
  origin?: { starts: number[]; ends: number[] }
}

const MAY_NEED_FOLDING = /[^\n\x20-\x24\x27-\x3b\x3d-\x5b\x5d-\x7e\xc0-\u012f\u0131-\u017e\u0400-\u045f«»€₽£№]/
const ODD =
  /\\u[\da-fA-F]{4}|\\[nrt"/]|%(?:40|2[0bB])|&(?:amp;)?#?\w{2,7};|<br ?\/?>|\p{L}\p{M}{1,4}|[^\n\x20-\x7e\xc0-\u012f\u0131-\u017e\u0400-\u045f«»€₽£№]/gu
/** The entities of HTML that helpdesks write inside a number, a name or an address. */
const ENTITIES: Record<string, string> = { nbsp: ' ', thinsp: ' ', ndash: '-', shy: '', apos: "'", commat: '@' }
const ESCAPES: Record<string, string> = { n: '\n', r: '', t: ' ', '"': '"', '/': '/' }
const ZEROS = [0x660, 0x6f0, 0x966]

function plainEntity(entity: string): string {
  const name = entity.replace(/^&(?:amp;(?=.))?|;$/g, '')
  const code = name.startsWith('#') ? Number(`0${name.slice(1)}`) : 0
  if (code > 0 && code <= 0xffff) return plainCharacter(String.fromCharCode(code))
  return typeof ENTITIES[name] === 'string' ? ENTITIES[name] : entity
}

function plain(odd: string): string {
  if (odd.startsWith('&')) return plainEntity(odd)
  if (odd.startsWith('<')) return ' '
  if (odd.startsWith('\\u')) return plainCharacter(String.fromCharCode(Number.parseInt(odd.slice(2), 16)))
  if (odd.startsWith('\\')) return ESCAPES[odd.charAt(1)] ?? odd
  return odd.startsWith('%') ? decodeURIComponent(odd) : plainCharacter(odd)
}

function plainCharacter(odd: string): string {
  if (odd === '\n' || odd === '№') return odd
  if (/^[\t\p{Z}]$/u.test(odd)) return ' '
  if (/^[\p{Cc}\p{Cf}\p{Cs}\p{M}]$/u.test(odd)) return ''
  if (/^[\p{Pd}\u2212]$/u.test(odd)) return '-'
  if (/^[‘’ʼ]$/.test(odd)) return "'"
  if (/^[“”„]$/.test(odd)) return '"'
  const code = odd.charCodeAt(0)
  const zero = ZEROS.find((first) => code >= first && code <= first + 9)
  if (zero) return String(code - zero)
  // İ is the one letter whose lower case is longer, which would shift every position after it.
  const normal = odd.normalize('NFKC').replace(/\p{M}/gu, '').replaceAll('İ', 'I')
  // A few ligatures expand eighteenfold.
  return normal.length > 3 ? ' ' : normal
}

function oddCharacters(text: string): Edit[] {
  if (!MAY_NEED_FOLDING.test(text)) return []
  const seen = new Map<string, string>()
  const edits: Edit[] = []
  for (const { 0: odd, index: start } of text.matchAll(ODD)) {
    const replacement = seen.get(odd) ?? plain(odd)
    seen.set(odd, replacement)
    if (replacement !== odd) edits.push({ start, end: start + odd.length, replacement })
  }
  return edits
}

/** Makes edits, which must be in order, and keeps track of where each character came from. */
function edit(before: Folded, edits: Edit[]): Folded {
  if (edits.length === 0) return before
  const origin = { starts: [] as number[], ends: [] as number[] }
  const trace = (start: number, end: number): void => {
    origin.starts.push(before.origin?.starts[start] ?? start)
    origin.ends.push(before.origin?.ends[end - 1] ?? end)
  }
  let text = ''
  let copied = 0
  for (const { start, end, replacement } of [...edits, { start: before.text.length, end: 0, replacement: '' }]) {
    text += before.text.slice(copied, start) + replacement
    for (; copied < start; copied++) trace(copied, copied + 1)
    for (let i = 0; i < replacement.length; i++) trace(start, end)
    copied = end
  }
  return { text, origin }
}

export function fold(original: string): Folded {
  const typed = edit({ text: original }, oddCharacters(original))
  return edit(typed, dictatedDigits(typed.text))
}

/** Where a range of the folded text lies in the original. */
export function unfold<T extends Range>({ origin }: Folded, range: T): T {
  if (!origin) return range
  return { ...range, start: origin.starts[range.start] ?? 0, end: origin.ends[range.end - 1] ?? 0 }
}

/** Lower case of the same length. Russians type ё and е interchangeably. */
export function lowerCase(folded: string): string {
  return folded.toLowerCase().replaceAll('ё', 'е')
}
