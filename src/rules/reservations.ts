// A reservation is what a tool keeps for a user while their draft waits. Before `reserve` is called, the attempt and
// the job that releases it are committed, so no crash can leave a reservation that nobody knows of.
import { isFinal, isWaiting } from '../../db/action-states.js'
import type { ActionRow, ReservingAttempt } from '../../db/rows.js'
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
  /** The draft that gets its reservation back first. */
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

export function beginAttempt(edit: Edit, write: Reserving, reservation: Reservation, fingerprint: string): void {
  const { actionId: id } = reservation
  const until = edit.now + write.tool.timeoutMs + DRAFTING_MS
  setAttempts(edit, [...liveAttempts(edit).filter((attempt) => attempt.id !== id), { id, fingerprint, until }])
  planRelease(edit, write, reservation, until)
}

export const attemptIsOver = (): Refusal =>
  new Refusal('tool_error', 'The reservation ended before its draft was made. Try again.', { reason: 'timeout' })

/**
 * For a call of `reserve` that no waiting action came of. The job looks at it now, and releases what is not needed.
 * After the tool's own "no" nothing was taken over, so there is nothing to hand back.
 */
export function abandonReservation(edit: Edit, write: Reserving, reservation: Reservation, wasRefused: boolean): void {
  endAttempt(edit, reservation.actionId)
  planRelease(edit, write, wasRefused ? { ...reservation, previousActionId: undefined } : reservation, edit.now)
}

/** The tool can no longer keep what it had reserved for this action. */
export function loseReservation(edit: Edit, id: string): void {
  const action = edit.find(id)
  if (action && isWaiting(edit.statusOf(action))) lapse(edit, action, 'stale', 'reservation_lost')
}
