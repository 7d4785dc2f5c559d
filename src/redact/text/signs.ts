import { en } from '../languages/en.js'
import { languages, signSource } from '../languages/index.js'
import type { Sign } from '../languages/language.js'
import { matchAt, type Scan } from './scan.js'

/** Whether one of a language's signs stands at a token, before it or after it. */
type SignTest = (scan: Scan, i: number) => boolean

const MAX_WORD = 30
const LETTER = '[a-zà-žа-я\\d]'
const OTHERS = languages.filter((language) => language !== en)

/** English signs count in English text and the others in the rest, since "for", "an" and "hat" are words of several. */
function patterns(kind: Sign, wrap: (source: string) => string, flags = ''): (scan: Scan) => RegExp {
  const english = new RegExp(wrap(signSource(kind, [en])), flags)
  const other = new RegExp(wrap(signSource(kind, OTHERS)), flags)
  return (scan) => (scan.isEnglish ? english : other)
}

export function wordSign(kind: Sign): SignTest {
  const pattern = patterns(kind, (source) => `^(?:${source})$`)
  return (scan, i) => scan.has(i) && scan.length(i) <= MAX_WORD && pattern(scan).test(scan.word(i))
}

export function signBefore(kind: Sign): SignTest {
  const pattern = patterns(kind, (source) => `(?<=(?<!${LETTER})(?:${source}) )`, 'y')
  return (scan, i) => scan.gap(i) === ' ' && matchAt(pattern(scan), scan.lower, scan.at(i).start) !== null
}

export function signAfter(kind: Sign): SignTest {
  const pattern = patterns(kind, (source) => ` (?:${source})(?!${LETTER})`, 'y')
  return (scan, i) => scan.gap(i + 1) === ' ' && matchAt(pattern(scan), scan.lower, scan.at(i).end) !== null
}
