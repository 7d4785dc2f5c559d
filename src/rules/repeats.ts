import { holdsTargets, isFinal, isWaiting, statusAt } from '../../db/action-states.js'
import { type ActionRow, idOf, withFacts } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import type { CoreSettings } from '../base/settings.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Edit } from '../state/edit.js'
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

/**
 * How many of a user's drafts a decision looks at: three chats' worth. One login can open any number of chats, and the
 * statement that loads them also serves other people. An older draft is still found by an identical call.
 */
export const draftsInView = ({ limits }: CoreSettings): number => Math.min(Math.ceil(3 * limits.openDrafts), 1e6)

/** The user's, in any chat. */
const userDrafts = (rows: Rows): ActionRow[] =>
  rows.actions.filter((action) => action.actor === rows.actor.id && rows.statusOf(action) === 'needs_confirmation')

/** Those that this chat has made. */
export const openDrafts = (rows: Rows): ActionRow[] =>
  userDrafts(rows).filter(({ session }) => session === rows.session?.id)

/** A chat knows the actions that it has proposed or repeated, and nothing of the user's others. */
export const isKnownToChat = ({ session }: Rows, action: ActionRow): boolean =>
  action.session === session?.id || session?.state.repeated?.includes(action.id) === true

/** The chat has been answered with this action. It will hear the outcome, so it takes on the taint that may come with that. */
export function noteRepeat(edit: Edit, action: ActionRow, { taints }: Tool, message: string | undefined): void {
  // A draft now belongs to the message that repeats it, so that the other calls of that message do not supersede it.
  if (message && action.status === 'needs_confirmation') edit.putAction(withFacts(action, { message }))
  const isJoining = !isKnownToChat(edit, action) && !isFinal(action.status)
  if (isJoining) edit.updateSession({ repeated: [...(edit.session?.state.repeated ?? []), action.id] })
  if (taints && (isJoining || action.status === 'succeeded')) edit.updateSession({ tainted: true })
}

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
  ['needs_approval', 'needs_confirmation']
    .map((status) =>
      rows.actions.find((action) => action.fingerprint === fingerprint && rows.statusOf(action) === status)
    )
    .find(Boolean)

/** A call, as far as it bears on the drafts that are there already. */
export interface Newcomer {
  tool: Tool
  fingerprint: string | undefined
  target: string
  /** See `ActionFacts`. */
  contest: string | undefined
  message: string | undefined
}

function competesWith({ tool, target, contest }: Newcomer, draft: ActionRow): boolean {
  const { replaces = 'target' } = tool
  if (draft.tool !== tool.name || replaces === false) return false
  if (typeof replaces === 'function') return contest !== undefined && draft.facts.contest === contest
  // Two calls on 'self', such as two callback requests, are about different things.
  return replaces === 'tool' || (draft.target === target && tool.target !== 'self')
}

/** The drafts that must not stay confirmable beside a new one, because the user has changed their mind. */
export function supersededBy(rows: Rows, call: Newcomer): ActionRow[] {
  const isInSameMessage = ({ facts }: ActionRow): boolean =>
    call.message !== undefined && facts.message === call.message
  return userDrafts(rows).filter((draft) => competesWith(call, draft) && !isInSameMessage(draft))
}

/** The waiting action that a call repeats or corrects, and whose reservation it may therefore take over. */
export const findPredecessor = (rows: Rows, call: Newcomer): ActionRow | undefined =>
  findWaiting(rows, call.fingerprint) ??
  // The hash of 'self' changes when a guest logs in.
  supersededBy(rows, call).find((draft) => draft.target === call.target || call.tool.target === 'self')

/**
 * The drafts whose changes a call takes for granted, in the order in which they would run: this chat's on the same
 * target, but for those that the call puts an end to. A repeat builds on what its twin does.
 */
export function basesFor(rows: Rows, tools: ReadonlyMap<string, Tool>, call: Newcomer): ActionRow[] {
  const twin = findWaiting(rows, call.fingerprint)
  const candidates = rows.actions.filter(
    (action) => action.target === call.target && tools.get(action.tool)?.changes && isWaiting(rows.statusOf(action))
  )
  if (candidates.length === 0) return candidates
  const ending = supersededBy(rows, call).map(idOf)
  const isBase = (draft: ActionRow): boolean =>
    twin
      ? twin.facts.buildsOn?.includes(draft.id) === true
      : draft.status === 'needs_confirmation' && isKnownToChat(rows, draft)
  const survives = ({ id, facts }: ActionRow): boolean =>
    ![id, ...(facts.buildsOn ?? [])].some((other) => ending.includes(other))
  return candidates.filter((draft) => isBase(draft) && (twin || survives(draft))).sort((a, b) => (a.id < b.id ? -1 : 1))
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
