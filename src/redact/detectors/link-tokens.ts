import type { Scan } from '../text/scan.js'

const PARAMETER = /[?&#;]([\w.-]{1,40})=([\w.~%+/=:-]{4,})/g
const SECRET_PARAMETER = /token|code$|key$|secret|^sig|signature|auth|otp|hash$|session|^sid$|jwt|nonce|^[kt]$/
const HARMLESS_PARAMETER =
  /promo|coupon|discount|voucher|country|lang|currency|error|status|product|item|sort|zip|post|track|order|booking|page|utm/
const PATH = /(?<![\w/.-])(?:https?:\/\/)?(?:[\w-]+(?:\.[\w-]+){1,8}(?::\d+)?)?(?:\/[\w.~%=+-]+){1,20}/g
const SECRET_FOLDER =
  /reset|recover|password|verif|confirm|magic|invit|activat|token|auth|log-?in|sign-?in|unsub|session|otp|secret|claim|redeem|unlock/i
const RANDOM_LENGTH = 16

/** Words joined by hyphens are a page's name. */
const isOpaque = (part: string): boolean =>
  /\d/.test(part) && !/^(?:(?:[a-z]+|\d{1,4})(?:[-_.]|$))+$/.test(part.slice(0, 80).replace(/[a-z]+/g, 'a'))

/** Letters of both cases and digits, well mixed: whoever has such a link can open it. */
function isRandom(part: string): boolean {
  if (part.length < RANDOM_LENGTH || ![/\d/, /[A-Z]/, /[a-z]/].every((kind) => kind.test(part))) return false
  return (part.match(/[a-z][A-Z\d]|\d[a-zA-Z]/g)?.length ?? 0) >= 4
}

export function detectLinkTokens(scan: Scan): void {
  if (scan.text.includes('=')) {
    scan.each(PARAMETER, scan.text, ([, written = '', whole = ''], _, end) => {
      const name = written.toLowerCase()
      const value = whole.endsWith('.') ? whole.slice(0, -1) : whole
      if (HARMLESS_PARAMETER.test(name)) return
      // A word, perhaps with a short number, is a setting or a coupon.
      const isNamed = SECRET_PARAMETER.test(name) && !/^(?:[A-Z]{4,12}\d{0,2}|[a-z_-]{4,12}|\d{1,4}s)$/.test(value)
      if (isNamed || isRandom(value) || (/^[\da-f]{20,}$/.test(value) && !name.endsWith('id')))
        scan.mark('SECRET', end - whole.length, end - whole.length + value.length)
    })
  }
  if (!scan.text.includes('/')) return
  scan.each(PATH, scan.text, ([path], start) => {
    let at = start
    let inSecretFolder = false
    path.split('/').forEach((whole, position) => {
      const part = whole.endsWith('.') ? whole.slice(0, -1) : whole
      const isHost = position === (path.includes('://') ? 2 : 0)
      const isCode = part.length >= 6 && (isOpaque(part) || /[a-z][A-Z].*[a-z][A-Z]/.test(part.slice(0, 80)))
      if (!isHost && (isRandom(part) || (inSecretFolder && isCode))) scan.mark('SECRET', at, at + part.length)
      inSecretFolder ||= !isHost && SECRET_FOLDER.test(part)
      at += whole.length + 1
    })
  })
}
