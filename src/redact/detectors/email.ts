import { spokenWords } from '../languages/index.js'
import { NUMBER_WORD } from '../text/dictation.js'
import { matchAt, type Scan } from '../text/scan.js'

const LETTER = 'a-z\\d\\u00c0-\\u024f\\u0370-\\u052f'
const LABEL = `[${LETTER}-]{1,63}`
const AT_WORD = `(?:${spokenWords('at').join('|')})`
const DOT_WORD = `(?:${spokenWords('dot').join('|')})`
const DOT = `(?:\\.| ?[([]${DOT_WORD}[)\\]] ?| ${DOT_WORD} )`
const HOST = `${LABEL}(?:${DOT}${LABEL}){0,6}${DOT}`
const PROVIDER = '(?:gmail|yahoo|hotmail|outlook|icloud|proton|protonmail|yandex|mail)'
const AT_PROVIDER = new RegExp(`^ at ${PROVIDER}\\.`)
/** "At" and "point" are everyday words, so after them only a familiar ending shows an address: not "at this point in". */
const USUAL_ENDING = '(?:com|net|org|edu|gov|info|example|eu|uk|de|ch|fi|ru|ру|ком|es|mx|fr|se|nl|dk|io|ca|au)'

/** The search starts from the at sign, because trying every word as a mailbox takes quadratic time. */
const FROM_AT = new RegExp(
  [
    `(?:@ ?|[([{](?:at|a|${AT_WORD})[)\\]}] ?| ${AT_WORD} )${HOST}(?:xn--[a-z\\d-]{2,20}|[a-zа-я]{2,24})`,
    `@${PROVIDER}\\b(?:[, ]{1,2}(?:com|ru|fi)\\b)?`,
    ` at (?:${HOST}${USUAL_ENDING}|${PROVIDER}${DOT}[a-z]{2,3}|${LABEL}(?: dot [a-z]{2,4}){1,2})(?![${LETTER}])`
  ].join('|'),
  'g'
)
const MAILBOX_BEFORE = new RegExp(
  `(?<=([${LETTER}](?:[${LETTER}._+'%-]| (?:${DOT_WORD}|underscore|dash|hyphen) ){0,127}) ?)`,
  'y'
)
/** What is dictated before the last word of a mailbox: its letters one by one, or its name before its digits. */
const DICTATED_BEFORE = new RegExp(
  `(?<=(?<![${LETTER}])((?:[a-z\\d] ){2,30}|[${LETTER}.]{2,40} (?:(?:\\d{1,4}|${NUMBER_WORD}) ){1,6}))`,
  'y'
)

/** "Follow us @shop.official" is a handle, and "order at shop.com" names a site. */
function isAddress(mailbox: string, domain: string, before: string): boolean {
  if (before === ' ' && /^@\S/.test(domain)) return /\.(?:com|net|org|[a-z]{2})$/.test(domain)
  const isSite = /^ at \S+$/.test(domain) && !AT_PROVIDER.test(domain)
  return !isSite || /^\p{L}{3,}(?:\d|[._]\p{L})/u.test(mailbox)
}

export function detectEmails(scan: Scan): void {
  scan.each(FROM_AT, scan.lower, ([domain], at, end) => {
    const mailbox = matchAt(MAILBOX_BEFORE, scan.lower, at)?.[1]
    const dictated = domain.startsWith(' ') ? matchAt(DICTATED_BEFORE, scan.lower, at + 1)?.[1] : undefined
    if (!mailbox || !(/^(?:[a-z] ){3}/.test(dictated ?? '') || isAddress(mailbox, domain, scan.lower.charAt(at - 1))))
      return
    const start = scan.lower.lastIndexOf(mailbox, at - mailbox.length)
    scan.mark('EMAIL', Math.min(start, at + 1 - (dictated?.length ?? 0)), end)
  })
}
