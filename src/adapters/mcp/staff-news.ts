import { listStaffNews } from '../../../db/queries/handoffs.js'
import type { Agent } from '../../identity/tokens.js'
import type { Snapshot } from '../../state/snapshot.js'
import { noteDelivered, toEvents, toTakeoverUpdates } from '../providers/staff-news.js'
import { markTold, toldUpTo } from '../providers/updates.js'
import { toRelayedMessage } from '../providers/wording.js'
import type { AdapterServices } from '../services.js'

/** An MCP client asks for no updates, so what staff have done since its last result goes into the next one. */
export async function untoldStaffNews(gate: AdapterServices, agent: Agent, snapshot: Snapshot): Promise<object[]> {
  const [from, through] = [toldUpTo(snapshot, 'toldInResults'), snapshot.session?.state.staffNews ?? 0]
  if (through <= from) return []
  const entries = await listStaffNews(gate.db, agent.sessionId, from, through)
  const records: object[] = []
  for (const entry of entries) {
    const [event] = await toEvents(gate, agent, [entry])
    if (event?.type === 'staff_message') records.push(toRelayedMessage(event.text))
    else records.push(...(await toTakeoverUpdates(gate, agent, [entry])))
  }
  await noteDelivered(gate, agent, entries)
  return (await markTold(gate, snapshot, 'toldInResults', through)) ? records : []
}
