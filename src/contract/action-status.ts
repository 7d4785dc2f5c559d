import { oneOf } from './common.js'

export const ACTION_STATUSES = [
  'needs_confirmation',
  'needs_approval',
  'running',
  'unknown',
  'succeeded',
  'failed',
  'undone',
  'declined',
  'rejected',
  'expired',
  'superseded',
  'stale',
  'denied'
] as const

export type ActionStatus = (typeof ACTION_STATUSES)[number]
export const ActionStatus = oneOf(ACTION_STATUSES, { $id: 'ActionStatus' })
