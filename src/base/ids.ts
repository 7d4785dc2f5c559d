import { randomUUID } from 'node:crypto'
import { UUID } from '../contract/common.js'
import { notFound } from './refusal.js'

export const formatUuid = (hex: string): string =>
  `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20, 32)}`

let lastTime = -1
let sequence = 0

/** A UUID of version 7. Ids sort by time, and by order within one process, so lists need no second key. */
export function timeOrderedId(now: number): string {
  sequence = now === lastTime ? (sequence + 1) & 0xfff : 0
  lastTime = now
  const time = now.toString(16).padStart(12, '0')
  return `${time.slice(0, 8)}-${time.slice(8)}-7${sequence.toString(16).padStart(3, '0')}${randomUUID().slice(18)}`
}

const ID = new RegExp(UUID)
export const isUuid = (id: unknown): id is string => typeof id === 'string' && ID.test(id)

/** What cannot be an id is answered like one that is unknown. */
export function asUuid(id: unknown): string {
  if (isUuid(id)) return id
  throw notFound('id')
}
