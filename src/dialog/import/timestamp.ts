import { fault } from './fields.js'

export const OFFSET = /^(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d)$/
const ISO = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:[.,](\d+))? ?(?:(Z|UTC|GMT)|([+-]\d\d):?(\d\d)?)?$/i
const EXAMPLE = 'Write it as 2027-01-31T12:00:00Z'

/** From 2001 on, a count of seconds cannot be mistaken for one of milliseconds. */
function fromCount(count: number): number {
  if (count >= 1e9 && count < 1e10) return Math.round(count * 1000)
  if (count >= 1e12 && count < 1e13) return Math.round(count)
  throw fault(`ts is a number, but neither seconds nor milliseconds since 1970. ${EXAMPLE}`)
}

/** `offset` is for times that state none. A time that could mean two things is refused. */
export function readTimestamp(value: unknown, offset: string | undefined): number {
  const text = typeof value === 'string' ? value.trim() : ''
  if (typeof value === 'number' || /^\d+(\.\d+)?$/.test(text)) return fromCount(Number(value))
  // It is quoted only if it can be nothing but an attempt at a time.
  const shown = /^\d{1,4}[-./]\d{1,2}[-./]\d{1,4}[\d :.,+TZAPM-]{0,24}$/i.test(text) ? `ts "${text}"` : 'ts'
  const [, date, minutes, seconds = ':00', fraction = '', utc, zoneHours, zoneMinutes = '00'] = ISO.exec(text) ?? []
  if (!date) throw fault(`${shown} is not a year, month, day and time in that order. ${EXAMPLE}`)
  const zone = utc ? 'Z' : zoneHours ? `${zoneHours}:${zoneMinutes}` : offset
  if (!zone) throw fault(`${shown} has no time zone. Add one, or give --offset Z or --offset +02:00`)
  const time = Date.parse(`${date}T${minutes}${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}${zone}`)
  // Date would take 30 February for 2 March.
  if (Number.isNaN(time) || !new Date(date).toISOString().startsWith(date)) throw fault(`${shown} is not a real time`)
  return time
}
