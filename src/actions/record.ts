import type { ActionRow } from '../../db/rows.js'
import type { Ending } from '../rules/endings.js'
import { type Report, takeReport } from '../rules/reports.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Committed } from '../state/state.js'
import type { ActionServices } from './services.js'

/**
 * Records how a write ended, whoever says so. Once its output is stored the model may repeat it, so the dialog log
 * learns the personal fields first.
 */
export async function recordEnding(
  gate: ActionServices,
  snapshot: Snapshot,
  { id, tool: name, session }: ActionRow,
  ending: Ending,
  report: Report
): Promise<Committed<ActionRow | undefined>> {
  const tool = gate.tools.get(name)
  if (tool && ending.status === 'succeeded')
    await gate.listener.sawFields(session, tool, 'output', ending.result?.output)
  return gate.state.commit(snapshot, (edit) => takeReport(edit, id, ending, report))
}
