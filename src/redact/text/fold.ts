import type { Range } from '../types.js'

/** Text with the accidents of typing, pasting and escaping ironed out, and the way back to the original. */
export interface Folded {
  text: string
  /** For each position in `text`, what it came from. Absent when nothing was changed. */
  origin?: { starts: number[]; ends: number[] }
}

const MAY_NEED_FOLDING = /[^\n\x20-\x24\x26-\x5b\x5d-\x7e\xc0-\u012f\u0131-\u017e\u0400-\u045f«»€₽£№]/
const ODD =
  /\\u[\da-fA-F]{4}|\\[nrt"/]|%(?:40|2[0bB])|\p{L}\p{M}{1,4}|[^\n\x20-\x7e\xc0-\u012f\u0131-\u017e\u0400-\u045f«»€₽£№]/gu
const ESCAPES: Record<string, string> = { n: '\n', r: '', t: ' ', '"': '"', '/': '/' }
const ZEROS = [0x660, 0x6f0, 0x966]

function plain(odd: string): string {
  if (odd.startsWith('\\u')) return plain(String.fromCharCode(Number.parseInt(odd.slice(2), 16)))
  if (odd.length === 2 && odd.startsWith('\\')) return ESCAPES[odd.charAt(1)] ?? odd
  if (odd.length === 3 && odd.startsWith('%')) return decodeURIComponent(odd)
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

export function fold(original: string): Folded {
  if (!MAY_NEED_FOLDING.test(original)) return { text: original }
  const starts: number[] = []
  const ends: number[] = []
  const seen = new Map<string, string>()
  let copied = 0
  const copyUpTo = (end: number): void => {
    for (; copied < end; copied++) {
      starts.push(copied)
      ends.push(copied + 1)
    }
  }
  const text = original.replace(ODD, (odd: string, at: number) => {
    const replacement = seen.get(odd) ?? plain(odd)
    seen.set(odd, replacement)
    copyUpTo(at)
    copied = at + odd.length
    for (let i = 0; i < replacement.length; i++) {
      starts.push(at)
      ends.push(copied)
    }
    return replacement
  })
  copyUpTo(original.length)
  return { text, origin: { starts, ends } }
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
