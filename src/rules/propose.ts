// What becomes of a write that a model has proposed: an earlier action's answer, a prediction, a draft or a claim.

import { type ActionFacts, type ActionRow, targetsOf } from '../../db/rows.js'
import { merged } from '../base/merged.js'
import { SECOND } from '../base/time.js'
import { assertSessionOpen } from '../identity/standing.js'
import type { ActionBody } from '../state/action-body.js'
import { aboutAction, aboutTool, REF } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import { canonical } from '../tools/input.js'
import type { Tool } from '../tools/tool.js'
import { assertMayCall, assertModeAllows } from './admission.js'
import { assertCostAllowed, assertDraftAllowed, assertWriteAllowed, chargeCall, type Uncounted } from './budgets.js'
import { claim } from './claim.js'
import { type Finding, type Needs, noteFindings } from './findings.js'
import { watchForRunaway } from './halting.js'
import { assertFree } from './holds.js'
import { noteRole } from './ownership.js'
import { findKnown, findPredecessor, findRecent, findWaiting, openDrafts, supersededBy } from './repeats.js'
import { assertReservationAllowed, attemptedAs, attemptIsOver, endAttempt, joinAttempt } from './reservations.js'
import { predictWrite } from './shadow.js'
import { lapseAll, move } from './status.js'
import { type Answer, answer, answerAsBefore, type Decision, type Here, type Step } from './steps.js'
import { isFromNewerTool, isSameVersion } from './versions.js'

/** A write that has passed every earlier stage, with all that deciding on it takes. */
export interface Proposed {
  id: string
  tool: Tool
  body: ActionBody
  /** The input as it was sent, before it was converted, filled in or transformed. */
  sent: unknown
  needs: Needs
  findings: readonly Finding[]
  session: string
  fingerprint: string
  key: string | undefined
  guestKey: string | undefined
  /** The model message that it came in. */
  message: string | undefined
  target: string
  locks: string[] | null
  contest: string | undefined
  /** The drafts whose changes it was checked and previewed with. */
  buildsOn: readonly string[] | undefined
  /** The role by which the user may touch the target, if they do not own it. */
  role: string | undefined
  running: Uncounted
  duration: number
}

/** Why a write waits for its user, and the earlier actions that the card should mention. */
interface Confirmation extends Pick<ActionFacts, 'duplicateOf' | 'declinedBefore'> {
  reason: string
}

export function propose(edit: Edit, here: Here, write: Proposed): Step {
  const repeat = answerRepeat(edit, here, write)
  if (repeat) return repeat
  assertMayCall(edit, here, write.tool, write.fingerprint, write.running)
  const confirmation = confirmationFor(edit, here, write)
  if (here.modes.of(edit.actor.tenant, write.tool.name) === 'shadow') return predict(edit, here, write, confirmation)
  if (!confirmation) return runAtOnce(edit, here, write)
  const expiresAt = edit.now + Math.ceil(here.settings.confirmationTtlSeconds * SECOND)
  return write.tool.reserve
    ? reserveAndDraft(edit, here, write, confirmation, expiresAt)
    : draft(edit, here, write, confirmation, expiresAt)
}

/** The call's twin may have arrived while the tool's callbacks ran. */
function answerRepeat(edit: Edit, here: Here, write: Proposed): Answer | undefined {
  assertSessionOpen(edit)
  const known = findKnown(edit, write)
  if (known) return answerAsBefore(known.id)
  const waiting = findWaiting(edit, write.fingerprint)
  return waiting && stillStands(edit, here, write, waiting) ? answerAsBefore(waiting.id) : undefined
}

const boundByDigest = ({ input, ref, locks, preview, quote }: ActionBody): string =>
  canonical({ input, ref, locks, preview, quote })

/**
 * Whether an identical action that waits could still run. One in another language cannot be compared: it stands if it is
 * confirmed, and otherwise gives way to a draft that the user can read.
 */
function stillStands(edit: Edit, here: Here, { tool, needs, body }: Proposed, waiting: ActionRow): boolean {
  if (isFromNewerTool(tool, waiting, here.startedAt, edit.now)) return true
  if (!isSameVersion(tool, waiting)) return false
  if ((needs.stepUp && !waiting.facts.stepUp) || (needs.approval && !waiting.facts.approval)) return false
  const earlier = edit.bodyOf(waiting)
  if (earlier.locale !== body.locale) return waiting.status === 'needs_approval'
  return boundByDigest(earlier) === boundByDigest(body)
}

function confirmationFor(edit: Edit, { settings }: Here, write: Proposed): Confirmation | undefined {
  const since = edit.now - settings.repeatWindowSeconds * SECOND
  const duplicateOf = findRecent(edit, 'succeeded', write.fingerprint, since)?.id
  const declinedBefore = findRecent(edit, 'declined', write.fingerprint, since)?.id
  const reason = duplicateOf ? 'duplicate' : declinedBefore ? 'declined_before' : whyConfirm(edit, write)
  return reason ? { reason, duplicateOf, declinedBefore } : undefined
}

function whyConfirm(edit: Edit, { tool, needs, body, buildsOn }: Proposed): string | undefined {
  if (needs.approval) return 'approval'
  if (needs.stepUp) return 'step_up'
  if (needs.confirm) return tool.risk === 'critical' ? 'critical' : 'confirm'
  if (buildsOn) return 'builds_on'
  if (edit.session?.state.tainted) return 'untrusted'
  return tool.copiesExample?.(body.input) ? 'example' : undefined
}

/** The gate may ask for confirmation where no rule does, and a `confirm` rule on trial then changes nothing. */
const rulesOf = ({ findings, needs }: Proposed, confirm: boolean): string | undefined =>
  findings.length > 0 ? noteFindings(findings, { ...needs, confirm }) : undefined

function watch(edit: Edit, { settings }: Here, { fingerprint, message }: Proposed): void {
  watchForRunaway(edit, settings.limits.haltAfter, { fingerprint, message, refused: false })
}

const WOULD = { running: 'run', needs_confirmation: 'need_confirmation', needs_approval: 'need_approval' } as const

function predict(edit: Edit, here: Here, write: Proposed, confirmation: Confirmation | undefined): Step {
  const { tool, body, fingerprint, key, duration } = write
  const { limits, repeatWindowSeconds } = here.settings
  const needs = { reason: confirmation?.reason, approval: write.needs.approval }
  const trial = { tool, fingerprint, key, cost: body.cost, targets: targetsOf(write), ...needs }
  const prediction = predictWrite(edit, trial, limits, repeatWindowSeconds * SECOND)
  const target = edit.vault.seal(body.ref, REF)
  const { decision, outcome = 'running' } = prediction
  const rules = decision === 'replayed' ? undefined : rulesOf(write, outcome !== 'running')
  edit.audit({ event: 'call', mode: 'shadow', key, target, duration, rules, ...aboutTool(tool), ...prediction })
  watch(edit, here, write)
  return { ...answer(), would: WOULD[outcome as keyof typeof WOULD] }
}

/** The waiting actions that this write puts an end to: an identical one that is out of date, and those that it corrects. */
function replacedBy(edit: Edit, write: Proposed): ActionRow[] {
  const outdated = findWaiting(edit, write.fingerprint)
  const corrected = supersededBy(edit, write).filter(({ id }) => !write.buildsOn?.includes(id))
  return outdated && !corrected.includes(outdated) ? [outdated, ...corrected] : corrected
}

/** Counts the write, ends what it replaces, and gives its row. The caller gives that its first status. */
function newAction(edit: Edit, write: Proposed, body: ActionBody, facts: ActionFacts): ActionRow {
  const { id, session, tool, fingerprint, target, locks } = write
  for (const earlier of replacedBy(edit, write)) {
    const isTranslated = (): boolean =>
      earlier.status === 'needs_confirmation' && edit.bodyOf(earlier).locale !== body.locale
    if (earlier.fingerprint === fingerprint && !isTranslated()) lapseAll(edit, [earlier], 'stale', 'preview_changed')
    else lapseAll(edit, [earlier], 'superseded', 'newer_draft')
  }
  chargeCall(edit, tool, 1)
  return edit.newAction({ id, session, tool: tool.name, fingerprint, target, locks, undoes: null, facts }, body)
}

const factsOf = ({ tool, key }: Proposed): ActionFacts => ({
  risk: tool.risk as ActionFacts['risk'],
  version: tool.version,
  policy: tool.policyVersion,
  book: tool.rules.book?.id,
  key
})

function runAtOnce(edit: Edit, here: Here, write: Proposed): Step {
  const { tool, body } = write
  assertWriteAllowed(edit, here.settings.limits)
  const action = newAction(edit, write, body, factsOf(write))
  const note = { event: 'call', decision: 'allowed', rules: rulesOf(write, false) } as const
  const step = claim(edit, here, { action, tool, cost: body.cost }, note)
  if (write.role) noteRole(edit, write, aboutAction(action))
  watch(edit, here, write)
  return step
}

function assertMayDraft(edit: Edit, { settings: { limits } }: Here, write: Proposed): void {
  const replaced = replacedBy(edit, write)
  assertWriteAllowed(edit, limits)
  assertCostAllowed(edit, write.tool, write.body.cost)
  assertFree(edit, targetsOf(write))
  assertDraftAllowed(openDrafts(edit).filter((other) => !replaced.includes(other)).length, limits)
  if (write.tool.reserve) assertReservationAllowed(edit, limits, write.id, replaced)
}

function digestOf({ keys, actor }: Edit, { tool, body }: Proposed): string {
  const whose = [body.principal?.userId ?? actor.id, actor.tenant]
  return keys
    .hash('digest', ...whose, tool.name, tool.version, tool.policyVersion, boundByDigest(body))
    .replaceAll('-', '')
}

function draft(edit: Edit, here: Here, write: Proposed, confirmation: Confirmation, expiresAt: number): Step {
  assertMayDraft(edit, here, write)
  const { tool, needs, body, sent, duration } = write
  const asking = write.findings.filter(({ rule }) => !rule.trial).map(({ rule }) => rule.id)
  const facts = merged(factsOf(write), {
    rules: asking.length > 0 ? asking : undefined,
    confirm: true,
    stepUp: needs.stepUp || undefined,
    approval: needs.approval || undefined,
    reserved: tool.reserve && true,
    message: write.message,
    contest: write.contest,
    buildsOn: write.buildsOn,
    duplicateOf: confirmation.duplicateOf,
    declinedBefore: confirmation.declinedBefore,
    namesPolicy: tool.namesPolicy || undefined,
    instanceStart: here.startedAt
  })
  const isAsSent = JSON.stringify(sent) === JSON.stringify(body.input)
  const drafted = merged(body, { digest: digestOf(edit, write), sent: isAsSent ? undefined : sent })
  const action = newAction(edit, write, drafted, facts)
  const note = {
    event: 'call',
    decision: 'pending',
    reason: confirmation.reason,
    duration,
    rules: rulesOf(write, true)
  } as const
  move(edit, action, 'needs_confirmation', note, { due: expiresAt })
  if (write.role) noteRole(edit, write, aboutAction(action))
  watch(edit, here, write)
  return answer(action.id)
}

/** Everything that could refuse the draft is asked before the tool reserves anything, and again afterwards. */
function reserveAndDraft(edit: Edit, here: Here, given: Proposed, confirmation: Confirmation, expiresAt: number): Step {
  // Twins share one id, so that the tool takes neither of them for the other's rival.
  const write = { ...given, id: attemptedAs(edit, given.fingerprint) ?? given.id }
  assertMayDraft(edit, here, write)
  const reservation = { actionId: write.id, expiresAt, previousActionId: findPredecessor(edit, write)?.id }
  joinAttempt(edit, write, reservation, write.fingerprint, given.id)
  const onceReserved: Decision = (later) => {
    const repeat = answerRepeat(later, here, write)
    if (repeat) return repeat
    assertModeAllows(here.modes.of(later.actor.tenant, write.tool.name), true)
    assertMayCall(later, here, write.tool, write.fingerprint, write.running)
    if (!endAttempt(later, write.id)) throw attemptIsOver()
    return draft(later, here, write, confirmation, expiresAt)
  }
  return { next: 'reserve', reservation, onceReserved }
}
