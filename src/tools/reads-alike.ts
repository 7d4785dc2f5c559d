import { isRecord } from '../base/checks.js'
import { canonical } from './input.js'

/** One value of an input: as it was sent, as its schema read it then, and as its schema reads it now. */
interface Readings {
  sent: unknown
  stored: unknown
  today: unknown
}

const hasParts = (value: unknown): value is Record<string, unknown> => isRecord(value) || Array.isArray(value)

/**
 * Whether today's schema makes the same input of what was sent. A schema may draw a value, such as an id or the time. So
 * what it adds may differ and, if `mayDraw`, so may what it transforms.
 */
export function readsAlike({ sent, stored, today }: Readings, mayDraw: boolean): boolean {
  if (sent === undefined) return (stored === undefined) === (today === undefined)
  if (hasParts(sent) && hasParts(stored) && hasParts(today)) {
    const keys = Object.keys({ ...stored, ...today })
    return keys.every((key) => readsAlike({ sent: sent[key], stored: stored[key], today: today[key] }, mayDraw))
  }
  if (canonical(stored) === canonical(today)) return true
  const isTransformed = (value: unknown): boolean => canonical(value) !== canonical(sent)
  return mayDraw && isTransformed(stored) && isTransformed(today) && typeof stored === typeof today
}
