import { setTimeout as sleep } from 'node:timers/promises'
import { findOwner } from '../../db/queries/actors.js'
import type { ActionRow } from '../../db/rows.js'
import { appendAudit, asRefusal } from '../audit/refusals.js'
import { Refusal, unavailable } from '../base/refusal.js'
import { learnFields } from '../dialog/learn.js'
import { restoreClaim } from '../rules/claim.js'
import { type Ending, end } from '../rules/endings.js'
import { aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Run } from './plan.js'
import type { ActionServices } from './services.js'

const RETRY_PAUSE_MS = 250
/** How many more tries a result gets once the app is closing. After that, its claim runs out and reads as unknown. */
const TRIES_WHILE_CLOSING = 12

/** `result` is the run's own; `delayed` is the same, once its request has been answered; `late_result` came after a time-out. */
type Source = 'result' | 'delayed' | 'late_result'

/** Whoever brings an output, the model may repeat its personal fields, so the dialog log must know them. */
export async function learnOutput(gate: ActionServices, action: ActionRow, ending: Ending): Promise<void> {
  const tool = gate.tools.get(action.tool)
  if (tool && ending.status === 'succeeded')
    await learnFields(gate, action.session, tool, 'output', ending.result?.output)
}

/** False if the action does not carry this run's claim: a failover or a restore has taken that back. */
function recordEnding(edit: Edit, { action }: Run, ending: Ending, source: Source, took: number): boolean {
  const current = edit.find(action.id)
  if (!current || current.facts.claim !== action.facts.claim) return false
  const ended = end(
    edit,
    current,
    ending,
    source === 'late_result' ? { event: source } : { event: 'result', duration: took }
  )
  // The agent has not heard this result, so it is news, even if the commit that seemed lost had gone through.
  if (source === 'delayed' && !('refusal' in ending))
    edit.putAction({ ...ended, revision: edit.actor.version, facts: { ...ended.facts, delayed: true } })
  return true
}

async function commitEnding(run: Run, snapshot: Snapshot, ending: Ending, source: Source): Promise<Snapshot> {
  const { gate, action, body, startedAt } = run
  const took = Math.round(performance.now() - startedAt)
  const first = await gate.state.commit(snapshot, (edit) => recordEnding(edit, run, ending, source, took))
  if (first.result) return first.snapshot
  // Nothing took effect, so there is nothing to put back.
  if ('refusal' in ending) throw ending.refusal
  const restored = await gate.state.commit(first.snapshot, (edit) =>
    restoreClaim(edit, action, body.cost, ending.status)
  )
  const second = await gate.state.commit(restored.snapshot, (edit) => {
    const current = edit.find(action.id)
    // It was claimed again, and that run has ended without knowing what this one did.
    if (!recordEnding(edit, run, ending, source, took) && current && current.status !== 'running')
      end(edit, current, ending, { event: 'late_result' })
  })
  return second.snapshot
}

/** Tries until the database is back. No write starts while it is away, so these cannot pile up. False if it gave up. */
async function keepTrying(gate: ActionServices, attempt: () => Promise<unknown>): Promise<boolean> {
  for (let left = TRIES_WHILE_CLOSING; left > 0; left -= gate.tasks.closing ? 1 : 0) {
    try {
      await attempt()
      return true
    } catch (error) {
      if (
        asRefusal(gate, error).code !== 'unavailable' ||
        (error instanceof Refusal && error.extras.reason !== 'contention')
      )
        break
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

/** In the background. */
export function recordEventually(run: Run, ending: Ending, source: Source): void {
  const { gate, snapshot } = run
  const work = async (): Promise<void> => {
    const recorded = await keepTrying(gate, async () => {
      await learnOutput(gate, run.action, ending)
      // A guest may have logged in meanwhile.
      const actor = (await findOwner(gate.db, 'actions', run.action.id))?.actor ?? snapshot.actor.id
      await commitEnding(run, await gate.state.load({ ...snapshot.request, actor }), ending, source)
    })
    if (!recorded && !('refusal' in ending)) await reportLoss(run, ending)
  }
  gate.tasks.track(work()).catch((error: unknown) => gate.report(error, 'gate'))
}

/** For a claim that may have committed unheard. Nothing will run under it, so this lets go of it if it did. */
export function releaseEventually(gate: ActionServices, actor: string, id: string, token: string): void {
  const refusal = unavailable('storage', 'The gate lost its database before this action ran.')
  const release = (edit: Edit): void => {
    const action = edit.find(id)
    if (action?.facts.claim === token) end(edit, action, { status: 'failed', refusal }, { event: 'result' })
    // It may still be on its way. A new version makes sure that it never commits.
    else edit.updateActor({})
  }
  void gate.tasks.track(keepTrying(gate, () => gate.state.change({ actor, action: id }, release)))
}

/** No answer before its commit: a result that cannot be recorded is reported as unknown. */
export async function record(run: Run, ending: Ending): Promise<Snapshot> {
  try {
    return await commitEnding(run, run.snapshot, ending, 'result')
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
