import { listLaterWrites } from '../../db/queries/actions.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { merged } from '../base/merged.js'
import { Refusal, unavailable } from '../base/refusal.js'
import { SAFEGUARDS } from '../contract/rules.js'
import { livePrincipal } from '../identity/access.js'
import { assertNotRevoked } from '../identity/standing.js'
import { assertModeAllows, assertToolRole } from '../rules/admission.js'
import { chargeAnew, executionBudget } from '../rules/claim.js'
import { type Finding, noteFindings } from '../rules/findings.js'
import { rightToRepair, rightToTarget } from '../rules/ownership.js'
import { cannotUndo, canOverwrite } from '../rules/undo.js'
import { type ActionBody, openResult } from '../state/action-body.js'
import type { Rows } from '../state/snapshot.js'
import { canonical, copy } from '../tools/input.js'
import { readsAlike } from '../tools/reads-alike.js'
import type { Tool } from '../tools/tool.js'
import { authorize, buildProposal, newHearing } from './ask-rules.js'
import { contextOf, costOf, loadOwnTarget, type Subject, scopeOf, toToolRefusal } from './consult.js'
import type { ActionServices } from './services.js'
import type { Run } from './write.js'

const stale = (reason: string): Refusal =>
  new Refusal('stale', 'Things changed after this action was drafted, so it did not run. Propose it again.', { reason })

/** The writes that undoing `action` would overwrite, newest first. */
export async function laterWrites(
  { db }: ActionServices,
  tool: Tool,
  action: ActionRow,
  limit = 1
): Promise<ActionRow[]> {
  return canOverwrite(tool) ? listLaterWrites(db, action.id, targetsOf(action), limit) : []
}

/** An operator's undo is a repair: it works in any mode, and for a user who has lost access. */
function assertStanding({ gate, action, operator }: Run, rows: Rows): void {
  if (operator) return
  assertNotRevoked(rows)
  assertModeAllows(gate.modes.of(action.tenant, action.tool), true)
}

/** Refuses unless the action would still be allowed, and shown as it was. */
export async function assertAsShown(
  { gate, body, action: { facts } }: { gate: ActionServices; body: ActionBody; action: ActionRow },
  subject: Subject
): Promise<void> {
  const hearing = newHearing()
  try {
    await authorize(gate, subject, hearing)
    const { preview, quote, needs } = await buildProposal(gate, subject, hearing)
    if (canonical([preview, quote]) !== canonical([body.preview, body.quote])) throw stale('preview_changed')
    if (SAFEGUARDS.some((kind) => needs[kind] && !facts[kind])) throw stale('needs_more')
  } catch (error) {
    // The row of the proposal has named the safeguards that the action met.
    const isNews = ({ rule: { kind }, failed }: Finding): boolean => failed || kind === 'deny' || !facts[kind]
    const rules = noteFindings(hearing.findings.filter(isNews), 'refused')
    throw rules && error instanceof Refusal ? error.audited({ rules }) : error
  }
}

/** A deploy may have changed the tool's schema while the draft waited. */
async function assertInputFits({ gate, tool, body, action: { facts } }: Run): Promise<void> {
  const isSamePolicy = facts.draftPolicy === undefined
  // A draft from 0.2.0 does not say how its input was sent, so its own policy must vouch for it.
  if (isSamePolicy && facts.instanceStart === undefined) return
  const { input: stored, sent = stored } = body
  const today = await tool.readInput(sent, { fromModel: true }).catch((error: unknown) => {
    throw error instanceof Refusal ? stale('input_refused') : toToolRefusal(gate, tool, 'input', error)
  })
  if (!readsAlike({ sent, stored, today }, isSamePolicy)) throw stale('input_changed')
}

/** The budget must have room for what the write costs now. */
async function chargeTodaysCost({ gate, tool, body, action, snapshot }: Run, subject: Subject): Promise<void> {
  const cost = await costOf(gate, subject)
  if (cost !== body.cost) await gate.state.commit(snapshot, (edit) => chargeAnew(edit, action, tool, cost))
}

/** The first half of asking every question again, now that the targets are held: the user's access, and the input. */
export async function recheckAccess(run: Run): Promise<Run> {
  assertStanding(run, run.snapshot)
  if (run.action.facts.confirm) await assertInputFits(run)
  if (run.operator || !run.principal) return run
  const principal = await livePrincipal(run.gate, run.principal)
  assertToolRole(run.tool, principal)
  return principal === run.principal ? run : { ...run, principal }
}

/** The second half: the tool's own questions. */
export async function recheckTarget(run: Run, tx?: unknown): Promise<Subject> {
  const { gate, tool, body, action, principal, operator } = run
  const subject = await loadOwnTarget(
    gate,
    merged(scopeOf(tool, action, body), { principal, tx }),
    operator ? rightToRepair : rightToTarget
  )
  const original = action.undoes && run.snapshot.action(action.undoes)
  // An undo holds what its original did, whatever the loader names now that the original has run.
  if (subject.ref !== body.ref || (!original && canonical(subject.locks) !== canonical(body.locks)))
    throw stale('target_changed')
  if (!original) await assertAsShown(run, subject)
  else if ((await laterWrites(gate, tool, original)).length > 0) throw cannotUndo('later_write')
  return subject
}

/** The tool's questions, today's cost, and a last look at the rows. Resolves to what makes each attempt's context. */
export async function recheck(run: Run, tx: unknown): Promise<() => object> {
  const { gate, tool, body, action } = run
  const subject = await recheckTarget(run, tx)
  if (tool.cost && action.facts.confirm) await chargeTodaysCost(run, subject)

  // While the callbacks ran, another instance may have revoked the user or changed a mode, or the claim been lost.
  const latest = await gate.state.refresh(run.snapshot)
  assertStanding(run, latest)
  const current = latest.find(action.id)
  if (!current || current.facts.claim !== action.facts.claim)
    throw unavailable('storage', 'The gate’s database lost this action before it ran.')
  // Past its deadline a claim counts as unknown and may be settled, so a stalled process must not start on it.
  if (current.status !== 'running' || gate.now() + executionBudget(tool) > (action.due ?? 0)) {
    throw new Refusal('tool_error', 'The checks before this action took too long.', { reason: 'timeout' })
  }
  const original = action.undoes && run.snapshot.action(action.undoes)
  const { output } = original ? openResult(latest.vault, original) : {}
  const given = original ? { quote: body.quote, output } : { quote: body.quote }
  return () => Object.assign(contextOf(subject), copy(given), { idempotencyKey: action.id })
}
