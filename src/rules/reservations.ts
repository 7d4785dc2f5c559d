// A reservation is what a tool keeps for a user while their draft waits. Before `reserve` is called, the attempt and
// the job that releases it are committed, so no crash can leave a reservation that nobody knows of.
import { isFinal, isWaiting } from '../../db/action-states.js'
import { type ActionRow, type ReservingAttempt, withFacts } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import { Refusal } from '../base/refusal.js'
import type { Limits } from '../base/settings.js'
import { SECOND } from '../base/time.js'
import type { Keyring } from '../crypto/keyring.js'
import type { ActionBody } from '../state/action-body.js'
import type { Edit } from '../state/edit.js'
import { toolJob } from '../state/jobs.js'
import type { Rows } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import { assertWithin } from './budgets.js'
import { Busy } from './holds.js'
import { lapse } from './status.js'
import type { Reservation } from './steps.js'

/** Beyond the tool's time-out, for committing the draft. */
const DRAFTING_MS = 5 * SECOND

/** What a release job carries, for when there is no action to read it from. */
export interface Release {
  input: unknown
  principal: Principal | undefined
  tenant: string
  locale: string
  sessionId: string | undefined
  /** The draft that gets its reservation back first, if it is still lent. */
  previousActionId?: string | undefined
}

/** Not the user's own key: a reservation is released even after their erasure. */
const SALT = 'release'

export const openRelease = (keys: Keyring, id: string, payload: unknown): Release =>
  keys.vault(SALT).open((payload as { sealed: string }).sealed, id)

/** The tool and the action's body, which is all that a release needs of a write. */
interface Reserving {
  tool: Tool
  body: ActionBody
}

function planRelease(edit: Edit, { tool, body }: Reserving, reservation: Reservation, due: number): void {
  const { input, principal, locale } = body
  const { actionId, previousActionId } = reservation
  const release: Release = {
    input,
    principal,
    locale,
    tenant: edit.actor.tenant,
    sessionId: edit.session?.id,
    previousActionId
  }
  const payload = { sealed: edit.keys.vault(SALT).seal(release, actionId) }
  edit.addJob(toolJob('release', tool.name), actionId, { payload, due })
}

const liveAttempts = ({ actor, now }: Rows): ReservingAttempt[] =>
  actor.usage.reserving?.filter(({ until }) => until > now) ?? []

/** The id under which this very call is being reserved already: by its twin, or by a process that has died. */
export const attemptedAs = (rows: Rows, fingerprint: string | undefined): string | undefined =>
  liveAttempts(rows).find((attempt) => attempt.fingerprint === fingerprint)?.id

function setAttempts(edit: Edit, reserving: ReservingAttempt[]): void {
  edit.updateActor({ usage: { ...edit.actor.usage, reserving: reserving.length > 0 ? reserving : undefined } })
}

/** After this has committed, no draft can be made from that attempt. False if it was over already. */
export function endAttempt(edit: Edit, id: string): boolean {
  const attempts = liveAttempts(edit)
  const others = attempts.filter((attempt) => attempt.id !== id)
  setAttempts(edit, others)
  return others.length < attempts.length
}

/** `replaced` are the drafts that give their reservations up for the new one. */
export function assertReservationAllowed(rows: Rows, limits: Limits, id: string, replaced: readonly ActionRow[]): void {
  const kept = rows.actions.filter(
    (action) =>
      action.actor === rows.actor.id &&
      action.facts.reserved &&
      !isFinal(rows.statusOf(action)) &&
      !replaced.includes(action)
  )
  const attempted = liveAttempts(rows).filter((attempt) => attempt.id !== id)
  assertWithin('userReservations', limits.userReservations, kept.length + attempted.length, 1)
}

/** Notes on a waiting draft whether a correction may have its reservation. */
export function setLent(edit: Edit, draftId: string | undefined, correctionId: string, isLent: boolean): void {
  const draft = edit.find(draftId ?? null)
  if (!draft || !isWaiting(draft.status)) return
  const others = draft.facts.lentTo?.filter((id) => id !== correctionId) ?? []
  const lentTo = isLent ? [...others, correctionId] : others
  edit.putAction(withFacts(draft, { lentTo: lentTo.length > 0 ? lentTo : undefined }))
}

/** Its last check would take the correction for a rival, and end it for good. */
export function assertNotLent({ facts }: ActionRow): void {
  if (!facts.lentTo) return
  const detail = 'A correction of this draft is being prepared, so it cannot be agreed to now. Try again shortly.'
  throw new Busy('target_busy', detail, { retryAfterSeconds: 1 })
}

/** `request` begins the attempt, or joins its twin's. */
export function joinAttempt(
  edit: Edit,
  write: Reserving,
  reservation: Reservation,
  fingerprint: string,
  request: string
): void {
  const { actionId: id, previousActionId } = reservation
  const attempts = liveAttempts(edit)
  const joined = attempts.find((attempt) => attempt.id === id)
  const until = edit.now + write.tool.timeoutMs + DRAFTING_MS
  const attempt = { id, fingerprint, until, members: [...(joined?.members ?? []), request], shared: joined && true }
  setAttempts(edit, [...attempts.filter((other) => other !== joined), attempt])
  setLent(edit, previousActionId, id, true)
  planRelease(edit, write, reservation, until)
}

export const attemptIsOver = (): Refusal =>
  new Refusal('tool_error', 'The reservation ended before its draft was made. Try again.', { reason: 'timeout' })

/** How one request's call of `reserve` came to nothing. */
export interface Abandoned {
  request: string
  /** The tool itself said no, so this call changed nothing. */
  wasRefused: boolean
}

/** Once no twin is still at it either, the job looks at the reservation now, and releases what is not needed. */
export function abandonReservation(
  edit: Edit,
  write: Reserving,
  reservation: Reservation,
  { request, wasRefused }: Abandoned
): void {
  const { actionId: id, previousActionId } = reservation
  const attempts = liveAttempts(edit)
  const own = attempts.find((attempt) => attempt.id === id)
  const members = own?.members.filter((member) => member !== request) ?? []
  const others = attempts.filter((attempt) => attempt !== own)
  if (own && members.length > 0) return setAttempts(edit, [...others, { ...own, members }])
  setAttempts(edit, others)
  const tookNothing = wasRefused && own !== undefined && !own.shared
  setLent(edit, previousActionId, id, !tookNothing)
  planRelease(edit, write, reservation, edit.now)
}

/** The tool can no longer keep what it had reserved for this action. */
export function loseReservation(edit: Edit, id: string): void {
  const action = edit.find(id)
  if (action && isWaiting(edit.statusOf(action))) lapse(edit, action, 'stale', 'reservation_lost')
}
