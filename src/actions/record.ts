import type { ActionRow } from '../../db/rows.js'
import type { Ending } from '../rules/endings.js'
import { type Report, takeReport } from '../rules/reports.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Committed, Decide } from '../state/state.js'
import type { ActionServices } from './services.js'

/** Commits the decision that records an ending. */
export type CommitEnding = (
  rows: Snapshot,
  record: Decide<ActionRow | undefined>
) => Promise<Committed<ActionRow | undefined>>

/**
 * Records how a write ended, whoever says so. Once its output is stored the model may repeat it, so the dialog log
 * learns the personal fields first.
 */
export async function recordEnding(
  gate: ActionServices,
  snapshot: Snapshot,
  { id, tool: name, session }: ActionRow,
  ending: Ending,
  report: Report,
  commit: CommitEnding = (rows, record) => gate.state.commit(rows, record)
): Promise<Committed<ActionRow | undefined>> {
  const tool = gate.tools.get(name)
  if (tool && ending.status === 'succeeded')
    await gate.listener.sawFields(session, tool, 'output', ending.result?.output)
  return commit(snapshot, (edit) => takeReport(edit, id, ending, report))
}
