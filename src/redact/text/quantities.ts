import { languages } from '../languages/index.js'

export const BLANK = '\u0001'

const measures = languages.map((language) => language.measures).join('|')
const DAY = '(?:0?[1-9]|[12]\\d|3[01])'
const YEAR = '(?:19|20)\\d\\d'
const ALONE = '(?<!\\d[.-])'
/** The end of a card or phone number is no amount, whatever word follows it. */
const NOT_LAST_GROUP = '(?!(?<=\\d{4} \\d{4} \\d{4} )\\d{4}|(?<=\\d{3} \\d\\d )\\d\\d\\b)'
const ENDS = '(?![.-]?\\d)'
const UUID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}'
/** A hash or an object id. An IBAN can be hexadecimal too, but it has no letter after its country. */
const DIGEST = '(?=..\\d{0,125}[a-f])[\\da-f]{24,128}'

const QUANTITY = new RegExp(
  [
    `(?<![a-z\\d])(?=[\\da-f]{8})(?:${UUID}|${DIGEST})(?![a-z\\d])`,
    '[$€£¥₽] ?\\d{1,11}(?:[,.]\\d{2,3}| \\d{3}\\b){0,4}(?!\\d)',
    `(?<!\\d)(?=\\d)(?:${[
      `${ALONE}${YEAR}[-./]${DAY}[-./]${DAY}${ENDS}`,
      `${ALONE}(?:${DAY}[./]${DAY}[./](?:${YEAR}|\\d\\d)-?){1,2}${ENDS}`,
      `${ALONE}${DAY}-${DAY}-${YEAR}${ENDS}`,
      `${ALONE}${DAY}\\.${DAY}\\.?-${DAY}\\.${DAY}(?:\\.${YEAR})?${ENDS}`,
      `(?<!\\d[ .-])${YEAR} ?- ?${YEAR}(?![ .-]?\\d)`,
      // An expiry date or opening hours after a number.
      '(?<=\\d{4} )(?:\\d\\d?/\\d\\d?|[6-9]-[12]\\d)(?![ ./-]?\\d)',
      '\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(?!\\d)',
      `(?:(?<![\\d+][ .-]?)\\d{1,3}(?:[ ,.]\\d{3}){1,4}|(?<!\\d-)${NOT_LAST_GROUP}\\d{1,9})(?:[.,]\\d\\d?)? ?(?:${measures})(?![a-zа-яåäö\\d-])`
    ].join('|')})`
  ].join('|'),
  'g'
)

/** Blanks out dates, times, amounts, UUIDs and digests, so that no detector takes them for part of a number or an address. */
export function blankQuantities(lower: string): string {
  return lower.replace(QUANTITY, (quantity) => BLANK.repeat(quantity.length))
}
