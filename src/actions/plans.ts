// A plan, from the press to its answer, and the job that goes on with it. What follows from the press is decided in
// `rules/confirm-all.ts` and `rules/plan-run.ts`.
import { randomUUID } from 'node:crypto'
import { statusAt } from '../../db/action-states.js'
import { type ActionRow, type PlanFacts, targetsOf } from '../../db/rows.js'
import { notFound, present } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import { invalidField } from '../base/validation.js'
import type { PlanOutcome, Press } from '../contract/actions.js'
import { assertNotRevoked } from '../identity/standing.js'
import { confirmAll, planOf } from '../rules/confirm-all.js'
import { goOn, stepsInTurn } from '../rules/plan-run.js'
import { GO_ON } from '../rules/plan-status.js'
import { stepsOf } from '../rules/transition.js'
import type { JobHandler } from '../state/jobs.js'
import type { Snapshot } from '../state/snapshot.js'
import { evidenceOf } from './agree.js'
import { drive, unlessLost } from './drive.js'
import { findAnyAction, loadOwner, type Owner, recordExpiry, waitBriefly, writeOf } from './load.js'
import { toAction } from './present.js'
import type { ActionServices } from './services.js'

/** The longest pause between the job's looks at a plan that has steps left. */
const LOOK_AGAIN_MS = 5 * SECOND

async function loadDrafts(gate: ActionServices, owner: Owner, ids: readonly string[]): Promise<Snapshot> {
  let snapshot = await loadOwner(gate, owner, { related: ids, limited: true })
  if (!snapshot) throw notFound('action')
  assertNotRevoked(snapshot)
  for (const id of ids) snapshot = await recordExpiry(gate, snapshot, id)
  return snapshot
}

export async function confirmActions(gate: ActionServices, owner: Owner, { actions }: Press): Promise<PlanOutcome> {
  const digests = new Map(actions.map(({ actionId, digest }) => [actionId.toLowerCase(), digest]))
  if (digests.size < actions.length) throw invalidField('/actions', 'must not name an action twice')
  // Ids sort in the order in which their actions were proposed.
  const ids = [...digests.keys()].sort()
  const loaded = await loadDrafts(gate, owner, ids)
  const drafts = ids.map((id) => loaded.action(id))
  const evidence = evidenceOf(gate, owner, drafts)
  const agreements = drafts.map((draft) => ({
    actionId: draft.id,
    digest: digests.get(draft.id) as string,
    body: loaded.bodyOf(draft),
    evidence
  }))
  const press = { planId: randomUUID(), agreements }
  const rows = loaded.widen({ targets: drafts.flatMap(targetsOf) })
  const write = writeOf(gate, loaded, drafts[0] as ActionRow, owner)
  const { result, snapshot } = await unlessLost(
    gate,
    drive(gate, rows, write, (edit, here) => confirmAll(edit, here, press))
  )

  // A second press, or one whose plan the job has taken over, waits for the result.
  const isUnderWay = (current: Snapshot): boolean => {
    const plan = planOf(current, ids)
    const isRunning = ids.some((id) => statusAt(current.action(id), gate.now()) === 'running')
    return plan !== undefined && (isRunning || stepsInTurn(current, plan).length > 0)
  }
  const settled = await waitBriefly(gate, snapshot, isUnderWay).catch(() => snapshot)
  return {
    // Without a plan, the press ended a draft that was out of date, and confirmed none.
    status: planOf(settled, ids)?.status ?? 'nothing_done',
    actions: agreements.map(({ actionId, body }) =>
      toAction(gate, settled.vault, settled.action(actionId), 'user', body)
    ),
    ...present({ replayed: result.replayed || undefined })
  }
}

async function goOnWith(gate: ActionServices, id: string): ReturnType<JobHandler['run']> {
  const found = await findAnyAction(gate, id)
  if (!found || !stepsOf(found.snapshot, found.action).some(({ status }) => status === 'queued')) return undefined
  const { snapshot, action } = found
  const driving = drive(gate, snapshot, writeOf(gate, snapshot, action), goOn(action.facts.plan as PlanFacts))
  // Not awaited, so that one plan's slow tool holds up no other plan. The claims keep two instances off one step.
  driving.catch((error: unknown) => gate.report(error, 'plan'))
  return { retryBy: gate.now() + LOOK_AGAIN_MS }
}

export const planHandler = (gate: ActionServices): JobHandler => ({
  kind: GO_ON,
  source: 'plan',
  leaseMs: 2 * SECOND,
  run: ({ id }) => goOnWith(gate, id)
})
