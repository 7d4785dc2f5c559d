import { Cue, Word } from '../languages/language.js'
import { BLANK } from '../text/quantities.js'
import type { Scan } from '../text/scan.js'

const REACH = 8
const OTHER_LABELS = Cue.reference | Cue.phone | Cue.card | Cue.account

/** A series in letters or digits, then the number, perhaps with "номер" or "№" between them. */
const DOCUMENT =
  /(?:[ivx]{1,4}-[а-я]{2} ?№? ?|[a-zа-я]{1,5}(?=\d)|[a-z]{1,2}[ -])?\d[a-zа-я\d]{0,19}(?:(?:[ .-]|,? ?(?:№|номер|no\.?|n) ?:? ?| [a-zа-я]{2} (?=\d{6}))\d[a-z\d]{0,19}){0,6}(?: [a-d]\b)?/y

/** Passports, licences and other documents have too many formats to list, so the words before them decide. */
export function detectDocuments(scan: Scan): void {
  let covered = 0
  for (const { cue, last } of scan.phrases) {
    if (!(cue & (Cue.passport | Cue.nationalId))) continue
    for (let i = last + 1; i <= last + REACH && scan.has(i); i++) {
      const token = scan.at(i)
      if (token.start < covered) break
      if (token.cue & OTHER_LABELS && !(token.word & Word.link)) break
      const isSeries =
        token.end - token.start <= 3 && token.capital && (scan.at(i + 1).numeric || scan.gap(i + 1) === '-')
      if (!(token.hasDigit || isSeries) || scan.withoutQuantities.charAt(token.start) === BLANK) continue
      if (scan.gap(i).endsWith('+')) break
      DOCUMENT.lastIndex = token.start
      const value = DOCUMENT.exec(scan.withoutQuantities)?.[0] ?? ''
      const digits = value.replace(/\D/g, '').length
      if (digits < 6 && !(digits >= 3 && value.length >= 8 && /^[a-z\d]+$/.test(value))) continue
      covered = token.start + value.length
      scan.mark(cue & Cue.passport ? 'PASSPORT' : 'NATIONAL_ID', token.start, covered)
      break
    }
  }
}

const RUSSIAN_PASSPORT = /^\d\d ?\d\d \d{6}$/

/** A Russian passport's series and number are recognisable with no cue, or with the cue after them. */
export function isRussianPassport(text: string): boolean {
  return RUSSIAN_PASSPORT.test(text) && !text.startsWith('0')
}
