// Times with a zone, which some schemas take only in UTC.
import { toRegExp } from './formats.js'
import type { Schema } from './schema.js'

export const WITHOUT_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?$/i
const WITH_OFFSET = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?([+-]\d\d:\d\d)$/

/** Whether it takes times with `Z` and none with an offset, as Zod's `z.iso.datetime()` does. */
export function takesOnlyUtc({ format, pattern }: Schema): boolean {
  if (format !== 'date-time' || typeof pattern !== 'string') return false
  const takesZone = (zone: string): boolean =>
    ['', '.000', '.000000'].some((fraction) => toRegExp(pattern).test(`2030-01-02T10:00:00${fraction}${zone}`))
  return takesZone('Z') && !takesZone('+01:00')
}

export const hasOffset = (text: unknown): boolean => typeof text === 'string' && WITH_OFFSET.test(text)

/** The same instant in UTC, if the text is a real time with an offset. */
export function inUtc(text: string): string | undefined {
  const [, clock, fraction = '', offset] = WITH_OFFSET.exec(text) ?? []
  const toSeconds = (zone = ''): string | undefined => new Date(`${clock}${zone}`).toJSON()?.slice(0, -'.000Z'.length)
  // Date would read 30 February as a day in March.
  const instant = clock && toSeconds('Z') === clock && toSeconds(offset)
  return instant ? `${instant}${fraction}Z` : undefined
}
