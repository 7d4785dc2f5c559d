import { type ActionRow, targetsOf } from '../../db/rows.js'
import type { Proposal, Subject } from '../actions/consult.js'
import { planRelease } from '../actions/reservations.js'
import type { Claim } from '../actions/run.js'
import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import {
  assertCostAllowed,
  assertDraftAllowed,
  assertWriteAllowed,
  chargeCall,
  type Uncounted
} from '../rules/budgets.js'
import { assertFree } from '../rules/claim.js'
import { watchForRunaway } from '../rules/halting.js'
import { noteRole } from '../rules/ownership.js'
import { findRecent, findWaiting, openDrafts, supersededBy } from '../rules/repeats.js'
import { predictWrite } from '../rules/shadow.js'
import { assertSessionOpen } from '../rules/standing.js'
import { lapse, move } from '../rules/status.js'
import type { ActionBody } from '../state/action-body.js'
import { aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Snapshot } from '../state/snapshot.js'
import { canonical } from '../tools/input.js'
import type { Call } from './call.js'
import { assertMayCall } from './policy.js'
import { knownAction } from './replay.js'

/** A write that has passed every earlier stage, with all that deciding on it needs. */
export interface Write {
  call: Call & { snapshot: Snapshot; fingerprint: string; proposal: Proposal; subject: Subject }
  id: string
  target: string
  locks: string[] | null
  body: ActionBody
  running: Uncounted
  duration: number
  /** Once its tool has reserved for it: when its draft expires, and by when that must be decided. */
  reserved?: { expiresAt: number; decideBy: number }
}

/** An earlier action that answers the call, or what became of it. `reserve` asks for that, and then for a new decision. */
export type Decided = ActionRow | 'shadowed' | 'made' | 'reserve'

type Marks = Pick<ActionRow['facts'], 'duplicateOf' | 'declinedBefore'>

function whyConfirm(
  { tool, proposal }: Write['call'],
  edit: Edit,
  { duplicateOf, declinedBefore }: Marks
): string | undefined {
  if (duplicateOf) return 'duplicate'
  if (declinedBefore) return 'declined_before'
  if (proposal.approval) return 'approval'
  if (proposal.stepUp) return 'step_up'
  if (proposal.confirm) return tool.risk === 'critical' ? 'critical' : 'confirm'
  return edit.session?.state.tainted ? 'untrusted' : undefined
}

function digestOf({
  call: { gate, agent, tool },
  body: { principal, input, ref, locks, preview, quote }
}: Write): string {
  const shown = canonical({ input, ref, locks, preview, quote })
  const whose = [principal?.userId ?? agent.actor, agent.tenant]
  return gate.keys.hash('digest', ...whose, tool.name, tool.version, tool.policyVersion, shown).replaceAll('-', '')
}

/** Whether an identical action that waits could still run. One in another language cannot be compared, and stands. */
function isAsProposed(write: Write, edit: Edit, waiting: ActionRow): boolean {
  const { stepUp, approval } = write.call.proposal
  const { digest, locale } = edit.bodyOf(waiting)
  if ((stepUp && !waiting.facts.stepUp) || (approval && !waiting.facts.approval)) return false
  return locale !== write.body.locale || digest === digestOf(write)
}

function makeAction(write: Write, edit: Edit, claim: Claim, reason: string | undefined, marks: Marks): Decided {
  const { call, id, target, locks, duration, reserved } = write
  const { gate, agent, tool, fingerprint, proposal, request } = call
  const { limits, confirmationTtlSeconds } = gate.settings
  const outdated = findWaiting(edit, fingerprint)
  const superseded = supersededBy(edit, tool, target, request.message?.id).filter((draft) => draft !== outdated)
  const staying = openDrafts(edit).filter((draft) => draft !== outdated && !superseded.includes(draft))
  assertWriteAllowed(edit, limits)
  assertCostAllowed(edit, tool, call.cost)
  if (reason) assertFree(edit, targetsOf(write))
  if (reason) assertDraftAllowed(staying.length, limits)
  if (reason && tool.reserve && !reserved) {
    planRelease(edit, call.subject, id)
    return 'reserve'
  }
  // Its release job may have run by now.
  if (reserved && edit.now >= reserved.decideBy)
    throw new Refusal('tool_error', 'Reserving took too long.', { reason: 'timeout' })

  if (outdated) lapse(edit, outdated, 'stale', 'preview_changed')
  for (const draft of superseded) lapse(edit, draft, 'superseded', 'newer_draft')
  chargeCall(edit, tool, 1)
  const facts = {
    risk: tool.risk as ActionRow['facts']['risk'],
    version: tool.version,
    policy: tool.policyVersion,
    key: call.key,
    ...(reason && { confirm: true, message: request.message?.id, ...marks }),
    ...(proposal.stepUp && { stepUp: true }),
    ...(proposal.approval && { approval: true }),
    ...(reserved && { reserved: true })
  }
  const identity = { id, session: agent.sessionId, tool: tool.name, fingerprint, target, locks, undoes: null, facts }
  const action = edit.newAction(identity, reason ? { ...write.body, digest: digestOf(write) } : write.body)
  const due = reserved?.expiresAt ?? edit.now + confirmationTtlSeconds * SECOND
  if (reason)
    move(edit, action, 'needs_confirmation', { event: 'call', decision: 'pending', reason, duration }, { due })
  else claim(action, { event: 'call', decision: 'allowed' })
  noteRole(edit, call.subject, aboutAction(action))
  return 'made'
}

export function decideWrite(write: Write, edit: Edit, claim: Claim): Decided {
  const { call, running } = write
  const { gate, agent, tool, fingerprint, key, cost, proposal } = call
  const { limits, repeatWindowSeconds } = gate.settings
  assertSessionOpen(edit)
  // Its twin may have arrived while the callbacks ran.
  const waiting = findWaiting(edit, fingerprint)
  const known = knownAction(call, edit) ?? (waiting && isAsProposed(write, edit, waiting) ? waiting : undefined)
  if (known) return known
  assertMayCall(call, edit, running)
  const windowMs = repeatWindowSeconds * SECOND
  const recent = (status: 'succeeded' | 'declined'): string | undefined =>
    findRecent(edit, status, fingerprint, edit.now - windowMs)?.id
  const marks = { duplicateOf: recent('succeeded'), declinedBefore: recent('declined') }
  const reason = whyConfirm(call, edit, marks)
  let decided: Decided = 'shadowed'
  if (gate.modes.of(agent.tenant, tool.name) === 'shadow') {
    const trial = { tool, fingerprint, key, cost, targets: targetsOf(write), reason, approval: proposal.approval }
    edit.audit({ ...call.note(), ...predictWrite(edit, trial, limits, windowMs) })
  } else decided = makeAction(write, edit, claim, reason, marks)
  if (decided !== 'reserve') watchForRunaway(edit, limits.haltAfter, call.attempt())
  return decided
}
