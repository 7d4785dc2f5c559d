import { timingSafeEqual } from 'node:crypto'
import { hasSucceeded, statusAt } from '../../db/action-states.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import { Refusal } from '../base/refusal.js'
import { iso, SECOND } from '../base/time.js'
import type { Action } from '../contract/actions.js'
import type { Staff } from '../identity/access.js'
import { targetBusy } from '../rules/claim.js'
import { isConfirmedAndUnfinished } from '../rules/repeats.js'
import { assertModeAllows, assertNotRevoked } from '../rules/standing.js'
import { lapse, move } from '../rules/status.js'
import type { ActionBody } from '../state/action-body.js'
import { aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import { asOwner, asStaff, awaitResult, type Owner, principalOf, type Who } from './load.js'
import { actingAs } from './plan.js'
import { refusalFor, toAction } from './present.js'
import { prolongReservation } from './reservations.js'
import { type Claim, claimAndRun } from './run.js'
import type { ActionServices } from './services.js'
import { assertFreshLogin, logMissingLoginTime } from './step-up.js'

function assertDigest({ digest }: ActionBody, given: string): void {
  const [expected, actual] = [Buffer.from(digest ?? ''), Buffer.from(given)]
  if (digest && expected.length === actual.length && timingSafeEqual(expected, actual)) return
  throw new Refusal('digest_mismatch', 'The digest is not this action’s. Read the action again, and show what it says.')
}

interface Agreement {
  event: 'confirm' | 'approve'
  /** The status in which an action takes this agreement. */
  from: 'needs_confirmation' | 'needs_approval'
  who: Who
  /** Whose rights the run is checked against; by default those of the user who proposed it. */
  owner?: Owner
  accept(edit: Edit, action: ActionRow, claim: (action: ActionRow) => ActionRow): ActionRow
}

/** The tool as it was drafted. After a deploy that changed it, what was shown may no longer be what runs. */
function draftedTool(gate: ActionServices, { tool: name, facts }: ActionRow): Tool | undefined {
  const tool = gate.tools.get(name)
  return tool?.version === facts.version && tool.policyVersion === facts.policy ? tool : undefined
}

/** What confirming and approving share: check the digest, act once, and give every repeat the known answer. */
async function agree(
  gate: ActionServices,
  loaded: Snapshot,
  id: string,
  digest: string,
  agreement: Agreement
): Promise<Action> {
  const { event, from, who, owner } = agreement
  const startedAt = performance.now()
  const { vault } = loaded
  const draft = loaded.action(id)
  const body = loaded.bodyOf(draft)
  assertDigest(body, digest)
  const tool = draftedTool(gate, draft)
  const decide = (edit: Edit, claim: Claim): { replayed: boolean } => {
    if (event === 'confirm') assertNotRevoked(edit)
    const action = edit.action(id)
    const status = edit.statusOf(action)
    const replayed = event === 'confirm' ? action.facts.confirmed === true : action.facts.approver !== undefined
    if (replayed) edit.audit({ ...aboutAction(action), ...who, event, decision: 'replayed', outcome: status })
    else if (status !== from) throw refusalFor(vault, action, edit.now)
    else if (!tool) lapse(edit, action, 'stale', 'tool_changed')
    else {
      assertModeAllows(gate.modes.of(action.tenant, action.tool), true)
      agreement.accept(edit, action, (agreed) => claim(agreed, { event, decision: 'allowed' }))
    }
    return { replayed }
  }
  const before = loaded.widen({ targets: targetsOf(draft) })
  const plan = { actionId: id, tool, body, startedAt, ...actingAs(owner, body) }
  const { result, snapshot } = await claimAndRun(gate, before, plan, decide)
  const action = (await awaitResult(gate, snapshot, id)).action(id)
  const now = gate.now()
  const status = statusAt(action, now)
  if (!hasSucceeded(status) && status !== 'needs_approval' && status !== 'accepted') {
    throw refusalFor(vault, action, now, result.replayed).audited()
  }
  return { ...toAction(gate, vault, action, event === 'confirm' ? 'user' : 'staff'), ...(result.replayed && result) }
}

async function confirm(
  gate: ActionServices,
  loaded: Snapshot,
  owner: Owner,
  id: string,
  digest: string
): Promise<Action> {
  const proposed = loaded.action(id)
  const principal = principalOf(owner)
  if (principal) logMissingLoginTime(gate.log, principal, proposed)
  const assertMayConfirm = (now: number): void => {
    if (proposed.facts.stepUp) assertFreshLogin(principal as Principal, now)
  }
  const due = gate.now() + Math.ceil(gate.settings.approvalTtlSeconds * SECOND)
  const accept: Agreement['accept'] = (edit, draft, claim) => {
    assertMayConfirm(edit.now)
    // The same request from another tab is ahead. If that succeeds, this draft turns stale.
    const twins = edit.actions.filter((other) => other.fingerprint === draft.fingerprint)
    if (twins.some((twin) => isConfirmedAndUnfinished(twin, edit.now))) throw targetBusy()
    const confirmed = { ...draft, facts: { ...draft.facts, confirmed: true } }
    if (!draft.facts.approval) return claim(confirmed)
    edit.emit({
      type: 'approval_wanted',
      actionId: id,
      sessionId: draft.session,
      tool: draft.tool,
      expiresAt: iso(due)
    })
    return move(edit, confirmed, 'needs_approval', { event: 'confirm', decision: 'pending' }, { due })
  }
  const { status, facts } = proposed
  const tool = status === 'needs_confirmation' && facts.approval && facts.reserved && draftedTool(gate, proposed)
  if (tool) {
    assertDigest(loaded.bodyOf(proposed), digest)
    assertMayConfirm(gate.now())
  }
  const snapshot = tool ? await prolongReservation(gate, loaded, proposed, tool, due) : loaded
  return agree(gate, snapshot, id, digest, { event: 'confirm', from: 'needs_confirmation', who: {}, owner, accept })
}

export const confirmAction = (gate: ActionServices, owner: Owner, id: string, digest: string): Promise<Action> =>
  asOwner(gate, owner, id, (loaded) => confirm(gate, loaded, owner, id, digest))

export const approveAction = (gate: ActionServices, staff: Staff, id: string, digest: string): Promise<Action> =>
  asStaff(gate, staff, id, 'approver', (loaded, who) => {
    const accept: Agreement['accept'] = (_edit, action, claim) =>
      claim({ ...action, facts: { ...action.facts, ...who } })
    return agree(gate, loaded, id, digest, { event: 'approve', from: 'needs_approval', who, accept })
  })
