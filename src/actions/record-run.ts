// A run's own result must reach the database, even if that is away for a while or has lost the claim.
import { setTimeout as sleep } from 'node:timers/promises'
import { findOwner } from '../../db/queries/actors.js'
import { appendAudit, asRefusal } from '../audit/refusals.js'
import { Refusal, unavailable } from '../base/refusal.js'
import { restoreClaim } from '../rules/claim.js'
import { type Ending, end } from '../rules/endings.js'
import { type Report, takeReport } from '../rules/reports.js'
import { aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Snapshot } from '../state/snapshot.js'
import { type CommitEnding, recordEnding } from './record.js'
import type { ActionServices } from './services.js'
import type { Run } from './write.js'

const RETRY_PAUSE_MS = 250
/** How many more tries a result gets once the app is closing. After that, its claim runs out and reads as unknown. */
const TRIES_WHILE_CLOSING = 12

type When = (Report & { by: 'run' })['when']

/** In order, because that is how an undo learns which write on a target came last. */
export async function recordRuns(
  runs: readonly Run[],
  endings: readonly Ending[],
  commit?: CommitEnding
): Promise<Snapshot> {
  let latest: Snapshot | undefined
  for (const [index, run] of runs.entries()) {
    try {
      const current = latest ? { ...run, snapshot: latest.widen(run.snapshot.request) } : run
      latest = await recordRun(current, endings[index] as Ending, commit)
    } catch (error) {
      for (let rest = index + 1; rest < runs.length; rest++)
        recordEventually(runs[rest] as Run, endings[rest] as Ending, 'delayed')
      throw error
    }
  }
  return latest as Snapshot
}

/** No answer before its commit: a result that cannot be recorded is reported as unknown. */
async function recordRun(run: Run, ending: Ending, commit?: CommitEnding): Promise<Snapshot> {
  try {
    return await commitEnding(run, run.snapshot, ending, 'in_time', commit)
  } catch (error) {
    if ('refusal' in ending && error === ending.refusal) throw error
    const failure = asRefusal(run.gate, error)
    recordEventually(run, ending, 'delayed')
    if ('refusal' in ending) throw failure.audited()
    const detail =
      'This action started, but its result could not be recorded. Do not repeat it; ask for it again by its id or key.'
    throw new Refusal('outcome_unknown', detail, { actionId: run.action.id, actionStatus: 'unknown' }).audited()
  }
}

async function commitEnding(
  run: Run,
  snapshot: Snapshot,
  ending: Ending,
  when: When,
  commit?: CommitEnding
): Promise<Snapshot> {
  const { gate, action, startedAt } = run
  const duration = Math.round(performance.now() - startedAt)
  const report: Report = { by: 'run', claim: action.facts.claim, duration, when }
  const recorded = await recordEnding(gate, snapshot, action, ending, report, commit)
  if (recorded.result) return recorded.snapshot
  // The claim is lost. If nothing took effect, there is nothing to put back.
  if ('refusal' in ending) throw ending.refusal
  const restored = await gate.state.commit(recorded.snapshot, (edit) => restoreClaim(edit, action, ending.status))
  const again = await gate.state.commit(restored.snapshot, (edit) => {
    const current = edit.find(action.id)
    // It was claimed again, and that run has ended without knowing what this one did.
    if (!takeReport(edit, action.id, ending, report) && current && current.status !== 'running')
      end(edit, current, ending, { event: 'late_result' })
  })
  return again.snapshot
}

/** In the background. */
export function recordEventually(run: Run, ending: Ending, when: When): void {
  const { gate, snapshot } = run
  const work = async (): Promise<void> => {
    const recorded = await keepTrying(gate, async () => {
      // A guest may have logged in meanwhile.
      const actor = (await findOwner(gate.db, 'actions', run.action.id))?.actor ?? snapshot.actor.id
      await commitEnding(run, await gate.state.load({ ...snapshot.request, actor }), ending, when)
    })
    if (!recorded && !('refusal' in ending)) await reportLoss(run, ending)
  }
  gate.tasks.track(work()).catch((error: unknown) => gate.report(error, 'gate'))
}

/** For a claim that may have committed unheard. Nothing will run under it, so this lets go of it if it did. */
export function dropClaimEventually(gate: ActionServices, actor: string, id: string, token: string): void {
  const refusal = unavailable('storage', 'The gate lost its database before this action ran.')
  const drop = (edit: Edit): void => {
    // The claim may be on other steps of the action's plan.
    for (const claimed of edit.actions.filter(({ facts }) => facts.claim === token))
      end(edit, edit.action(claimed.id), { status: 'failed', refusal }, { event: 'result' })
    // It may still be on its way. A new version makes sure that it never commits.
    edit.updateActor({})
  }
  void gate.tasks.track(keepTrying(gate, () => gate.state.change({ actor, action: id }, drop)))
}

/** Tries until the database is back. No write starts while it is away, so these cannot pile up. False if it gave up. */
async function keepTrying(gate: ActionServices, attempt: () => Promise<unknown>): Promise<boolean> {
  for (let left = TRIES_WHILE_CLOSING; left > 0; left -= gate.tasks.closing ? 1 : 0) {
    try {
      await attempt()
      return true
    } catch (error) {
      const { code, extras } = asRefusal(gate, error)
      const mayPass = code === 'unavailable' && (extras.reason === 'storage' || extras.reason === 'contention')
      if (!mayPass) break
      await sleep(RETRY_PAUSE_MS)
    }
  }
  return false
}

/** Even its user's row is gone, so the audit and an alert are all that can tell of this write. */
async function reportLoss({ gate, action }: Run, { status }: Ending): Promise<void> {
  const { id: actionId, session: sessionId, tool, tenant } = action
  gate.log.error({ actionId, status }, 'the result of an action could not be recorded')
  if (gate.tasks.closing) return
  gate.alert({ code: 'claim_lost', actionId, sessionId, tool }, tenant)
  await appendAudit(gate, {
    ...aboutAction(action),
    tenant,
    event: 'claim_lost',
    decision: 'recorded',
    outcome: status
  })
}
