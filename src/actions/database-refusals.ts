// Errors with which a team's database turns a transaction down. They are its considered answers, not its failures, so
// they never count toward the breaker.

import { isRecord } from '../base/checks.js'
import { Refusal } from '../base/refusal.js'
import { STAND_INS } from '../contract/stand-ins.js'
import { ToolError } from '../tools/define.js'
import type { Tool } from '../tools/tool.js'

/** Where clients keep the driver's own error: Drizzle and a team's wrappers, TypeORM, and Prisma in two steps. */
const WRAPPED_IN = ['cause', 'driverError', 'meta', 'driverAdapterError']
const MAX_DEPTH = 6

/** An integrity violation, as a SQLSTATE or in Prisma's own codes. */
const BROKEN_CONSTRAINT = /^(23\w{3}|P20(02|03|04|11|14))$/
/** A serialization failure or a deadlock, likewise. */
const COLLISION = /^(40001|40P01|P2034)$/

/** The codes of an error, and of those that it wraps. */
export function codesOf(error: unknown, depth = 0): string[] {
  if (!isRecord(error) || depth > MAX_DEPTH) return []
  const own = [error.code, error.originalCode].filter((code) => typeof code === 'string')
  return [...own, ...WRAPPED_IN.flatMap((key) => codesOf(error[key], depth + 1))]
}

export const hasCollided = (error: unknown): boolean => codesOf(error).some((code) => COLLISION.test(code))

/** Undefined if the tool has no `transaction`, or if the error is not such an answer. */
export function databaseRefusal(tool: Tool, error: unknown): Refusal | undefined {
  if (!tool.transaction || error instanceof ToolError) return undefined
  if (codesOf(error).some((code) => BROKEN_CONSTRAINT.test(code)))
    return new Refusal('tool_failed', STAND_INS.conflict, { reason: 'conflict' })
  if (!hasCollided(error)) return undefined
  const detail = 'This collided with other changes that were made at the same moment. Nothing changed; try it again.'
  return new Refusal('tool_error', detail, { reason: 'collision' })
}

/** The database rolled the transaction back to let a rival through, so the same work may succeed at once. */
export const isCollision = ({ code, extras }: Refusal): boolean =>
  code === 'tool_error' && extras.reason === 'collision'
