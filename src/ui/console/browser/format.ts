const numbers = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 })
const percents = new Intl.NumberFormat(undefined, { style: 'percent', maximumFractionDigits: 1 })
const relative = new Intl.RelativeTimeFormat('en')
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000]
] as const

export const number = (value: number): string => numbers.format(value)
export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`
export const share = (part: number, whole: number): string => (whole ? percents.format(part / whole) : '–')

export function duration(ms: number | undefined): string {
  if (ms === undefined) return '–'
  return ms < 1000 ? `${number(ms)} ms` : `${number(ms / 1000)} s`
}

/** `needs_approval` as `Needs approval`. */
export const words = (code: string): string => code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' ')

export function fromNow(time: string): string {
  const ms = Date.parse(time) - Date.now()
  const unit = UNITS.find(([, size]) => Math.abs(ms) >= size)
  if (unit) return relative.format(Math.round(ms / unit[1]), unit[0])
  return ms > 5000 ? 'in under a minute' : 'just now'
}

/** From a `datetime-local` field, which is in the browser's time zone. */
export const toInstant = (local: string | undefined): string | undefined => local && new Date(local).toISOString()

export function toLocal(instant: string | undefined): string | undefined {
  const time = new Date(instant ?? Number.NaN)
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16)
}
