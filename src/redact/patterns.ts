import { RE2JS } from 're2js'
import type { Range } from './types.js'

export type Finder = (text: string) => Range[]

const FLAGS: Record<string, number> = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL }

function compile(pattern: string | RegExp): RE2JS {
  if (typeof pattern === 'string') return RE2JS.compile(RE2JS.translateRegExp(pattern))
  const flags = pattern.flags.split('').reduce((all, flag) => all | (FLAGS[flag] ?? 0), 0)
  return RE2JS.compile(RE2JS.translateRegExp(pattern.source), flags)
}

/** Compiles a team's pattern for RE2, which does not backtrack. `option` names it in errors. */
export function compilePattern(pattern: string | RegExp, option: string): Finder {
  if (typeof pattern !== 'string' && !(pattern instanceof RegExp)) {
    throw new TypeError(`Redaction option ${option} must be a string or a RegExp.`)
  }
  let compiled: RE2JS
  try {
    compiled = compile(pattern)
  } catch (cause) {
    throw new TypeError(
      `Redaction option ${option} (${String(pattern)}) is not valid RE2: ${(cause as Error).message}. Correct it, and write it without lookaround or backreferences.`,
      { cause }
    )
  }
  if (compiled.matches('')) {
    throw new TypeError(
      `Redaction option ${option} (${String(pattern)}) matches empty text. Make it require at least one character, for example with + in place of *.`
    )
  }
  return (text) => {
    const ranges: Range[] = []
    for (const matcher = compiled.matcher(text); matcher.find(); ) {
      if (matcher.end() > matcher.start()) ranges.push({ start: matcher.start(), end: matcher.end() })
    }
    return ranges
  }
}
