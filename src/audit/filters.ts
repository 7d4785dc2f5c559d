// Filters take what a table shows.
import type { AuditQuery } from '../../db/queries/audit.js'

/** "…D269148E" as `d269148e`. */
export const toIdEnd = <T extends string | undefined>(shown: T): T =>
  shown?.toLowerCase().replace(/[^\da-f-]/g, '') as T

/** "Session open" as `session_open`. */
export const toCode = (shown: string | undefined): string | undefined =>
  shown?.trim().toLowerCase().replace(/\s+/g, '_')

/** "denied · not_delivered" as its two parts. Few keyboards have that dot, so a comma or a slash does as well. */
export function toCodeAndReason(shown: string | undefined): { code?: string | undefined; reason?: string | undefined } {
  const [code, reason] = shown?.split(/[·•,/]/).map(toCode) ?? []
  return { code, reason: reason || undefined }
}

const WOULD_BE = 'would_be_'

/** "would be running", "succeeded" or "denied · not_delivered". */
export function toResult(shown: string | undefined): AuditQuery['result'] {
  const { code, reason } = toCodeAndReason(shown)
  if (code === undefined) return undefined
  const shadowed = code.startsWith(WOULD_BE)
  return { first: shadowed ? code.slice(WOULD_BE.length) : code, reason, shadowed }
}
