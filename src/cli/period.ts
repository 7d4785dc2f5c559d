import { ensure } from '../base/checks.js'
import { readTimestamp } from '../dialog/import/timestamp.js'
import type { Flag, Invocation } from './command.js'

export const PERIOD_FLAGS = {
  from: { value: 'time', help: 'From this day or time on' },
  to: { value: 'time', help: 'Up to, but without, this day or time' }
} satisfies Record<string, Flag>

/** A day, in UTC, or a time with its offset: without one, it would depend on where the command runs. */
function readTime(flag: string, text: string): number {
  try {
    return Math.max(0, readTimestamp(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00Z` : text, undefined))
  } catch {
    throw new Error(
      `--${flag} must be a day such as 2027-01-31, or a time with its offset such as 2027-01-31T12:00:00Z.`
    )
  }
}

export function readPeriod({ flags }: Invocation): { from: number; to: number | undefined } {
  const from = flags.from ? readTime('from', flags.from) : 0
  const to = flags.to ? readTime('to', flags.to) : undefined
  ensure(to === undefined || from < to, '--from must be earlier than --to, which is exclusive.')
  return { from, to }
}
