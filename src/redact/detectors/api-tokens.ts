import type { Scan } from '../text/scan.js'

/** Credentials that their issuers mark with a prefix. */
const VENDOR_TOKEN = new RegExp(
  `\\b(?:${[
    '[sr]k_(?:live|test)_\\w{8,}|whsec_\\w{16,}', // Stripe
    'sk-(?=[\\w-]{0,40}[A-Z\\d])[\\w-]{20,}', // OpenAI, Anthropic
    'gh[pousr]_\\w{20,}|github_pat_\\w{20,}|glpat-[\\w-]{16,}',
    'x(?:ox[abeprs]|app)-[\\w-]{10,}|hooks\\.slack\\.com/services/[\\w/]{20,}', // Slack
    'A[KS]IA[A-Z\\d]{16}', // AWS
    'AIza[\\w-]{30,}|ya29\\.[\\w.-]{20,}|GOCSPX-[\\w-]{20,}', // Google
    'y[0-3]_[\\w-]{30,}|AQVN[\\w-]{30,}', // Yandex
    'SG\\.[\\w.-]{30,}|SK[\\da-f]{32}', // SendGrid, Twilio
    '(?:npm|hf|gsk|dop_v1|shp(?:at|ss|ca))_[A-Za-z\\d]{28,}|pypi-[\\w-]{40,}|hvs\\.[\\w-]{20,}',
    '\\d{8,10}:AA[\\w-]{30,}', // Telegram bots
    'eyJ[\\w-]{10,}(?:\\.[\\w-]+){0,4}' // JSON Web Tokens
  ].join('|')})`,
  'g'
)
const AUTHORIZATION =
  /\b(bearer |authorization"?: ?"?(?:basic|token) )((?=[\w.~+/=-]{0,40}[\d_=]|[a-z]{16})[\w.~+/=-]{6,})/g
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,64}:)(?!\d{1,5}\/)(\S{1,128})@/g
const CURL_PASSWORD = /( (?:-u|--user) ["']?[^\s:]{1,64}:)([^\s"']{1,128})/g
/** Without its last line, a key is redacted to the end of the text. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/g

export function detectTokens(scan: Scan): void {
  const markAll = (_: unknown, start: number, end: number): void => scan.mark('SECRET', start, end)
  const markValue = ([, lead = '', value = '']: RegExpExecArray, start: number): void =>
    scan.mark('SECRET', start + lead.length, start + lead.length + value.length)
  scan.each(VENDOR_TOKEN, scan.text, markAll)
  scan.each(PRIVATE_KEY, scan.text, markAll)
  scan.each(AUTHORIZATION, scan.lower, markValue)
  scan.each(URL_PASSWORD, scan.lower, markValue)
  scan.each(CURL_PASSWORD, scan.lower, markValue)
}
