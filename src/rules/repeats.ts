import { holdsTargets, statusAt } from '../../db/action-states.js'
import type { ActionRow } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Rows } from '../state/snapshot.js'
import { canonical } from '../tools/input.js'
import type { Tool } from '../tools/tool.js'

interface Request {
  fingerprint: string
  key?: string | undefined
  /** The same key as it was hashed before the chat's guest logged in. */
  guestKey?: string | undefined
}

export const isConfirmedAndUnfinished = (action: ActionRow, now: number): boolean =>
  holdsTargets(action.status) || statusAt(action, now) === 'needs_approval'

export const openDrafts = (rows: Rows): ActionRow[] =>
  rows.actions.filter((action) => action.session === rows.session?.id && rows.statusOf(action) === 'needs_confirmation')

/** The same for identical calls of one person. */
export const fingerprintOf = (keys: Keyring, actor: string, tool: string, input: unknown): string =>
  keys.hash('call', actor, tool, canonical(input))

export const keyReused = (): Refusal =>
  new Refusal('idempotency_mismatch', 'This Idempotency-Key was used for another request. Use a new key for each.')

/** The action that already answers this call: the one bound to its key, or an identical one that may be taking effect. */
export function findKnown(rows: Rows, { fingerprint, key, guestKey = key }: Request): ActionRow | undefined {
  const isBound = ({ actor, facts }: ActionRow): boolean =>
    actor === rows.actor.id && (facts.key === key || facts.key === guestKey)
  const keyed = key && rows.actions.find(isBound)
  if (keyed) {
    if (keyed.fingerprint === fingerprint) return keyed
    throw keyReused()
  }
  return rows.actions.find((action) => action.fingerprint === fingerprint && holdsTargets(action.status))
}

/** An identical action that waits for a person. It answers a call only if it still shows what a new one would. */
export const findWaiting = (rows: Rows, fingerprint: string | undefined): ActionRow | undefined =>
  [...rows.actions.filter((action) => rows.statusOf(action) === 'needs_approval'), ...openDrafts(rows)].find(
    (action) => action.fingerprint === fingerprint
  )

/** The drafts that must not stay confirmable beside a new one, because the user has changed their mind. */
export function supersededBy(rows: Rows, tool: Tool, target: string, message: string | undefined): ActionRow[] {
  // Two calls on 'self', such as two callback requests, are about different things.
  const isReplaced = (draft: ActionRow): boolean =>
    tool.replaces === 'tool' || (draft.target === target && tool.target !== 'self')
  return openDrafts(rows).filter(
    (draft) =>
      draft.tool === tool.name && isReplaced(draft) && (message === undefined || draft.facts.message !== message)
  )
}

/** The waiting action that a call repeats or corrects, and whose reservation it may therefore take over. */
export function findPredecessor(
  rows: Rows,
  { tool, fingerprint, target, message }: { tool: Tool; fingerprint?: string; target: string; message?: string }
): ActionRow | undefined {
  const corrected = supersededBy(rows, tool, target, message)
  return findWaiting(rows, fingerprint) ?? corrected.find((draft) => draft.target === target)
}

/** The latest identical action that came to this status after `since`. */
export const findRecent = (
  { actions }: Rows,
  status: 'succeeded' | 'declined',
  fingerprint: string,
  since: number
): ActionRow | undefined =>
  actions
    .filter((action) => action.fingerprint === fingerprint && action.status === status && action.changed > since)
    .sort((a, b) => b.changed - a.changed)[0]
