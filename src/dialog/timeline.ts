import { holdsTargets, isWaiting, statusAt } from '../../db/action-states.js'
import { listChatActions } from '../../db/queries/actions.js'
import { listAuditOf } from '../../db/queries/audit.js'
import { type Chat, findChat } from '../../db/queries/chats.js'
import type { ActionRow, AuditRow } from '../../db/rows.js'
import { auditCutoff, dialogCutoff } from '../audit/cutoffs.js'
import { mapPaced } from '../base/pacing.js'
import { notFound } from '../base/refusal.js'
import { DAY, MINUTE } from '../base/time.js'
import type { TimelineItem } from '../contract/dialog.js'
import type { Staff } from '../identity/access.js'
import { identityOf } from '../identity/subject.js'
import { recordAccess } from './access-log.js'
import { withPreviews } from './previews.js'
import { disguise, readTurns } from './read-turns.js'
import { knownValues, scrubberFor } from './redaction.js'
import type { DialogServices } from './services.js'
import { mergeStory } from './story.js'

/** Anybody else who may read dialogs is from quality, and must not learn whose they are. */
export const isSupport = (staff: Staff): boolean => staff.roles.includes('toolgate:support')

/** Quality reads only recent dialog, and no hold prolongs that. Support has no limit of its own. */
export const qualityCutoff = (gate: DialogServices, staff: Staff): number | undefined =>
  isSupport(staff)
    ? undefined
    : Math.max(dialogCutoff(gate), Math.floor(gate.now() - gate.settings.retention.qualityDays * DAY))

/** An action is served while any of its chat's turns is, because they may speak of it. */
export function isServed(gate: DialogServices, chat: Chat | undefined, action: ActionRow): boolean {
  const status = statusAt(action, gate.now())
  const latest = Math.max(status === 'expired' ? action.created : action.changed, chat?.latest ?? 0)
  return chat?.held || holdsTargets(status) || isWaiting(status) || latest >= dialogCutoff(gate)
}

function readDecisions(gate: DialogServices, chat: Chat, cutoff = 0): Promise<AuditRow[]> {
  // Instances' readings of the database's clock differ a little.
  const since = Math.max(cutoff, chat.created - MINUTE, chat.held ? 0 : auditCutoff(gate))
  const actors = [chat.actor, chat.visitor ?? chat.actor]
  return listAuditOf(gate.db, { actors, since, held: chat.held, sessions: [chat.id] })
}

export async function readTimeline(
  gate: DialogServices,
  staff: Staff,
  id: string,
  reason: string
): Promise<TimelineItem[]> {
  const since = qualityCutoff(gate, staff)
  const found = await findChat(gate.db, staff.tenant, id)
  const chat = since === undefined ? found : found && found.lastActive >= since ? { ...found, held: false } : undefined
  const owner = chat && (await identityOf(gate, staff.tenant, chat.actor))
  const userId = owner?.principal.userId
  await recordAccess(gate, staff, {
    access: 'timeline',
    reason,
    found: !!chat,
    session: id,
    subject: chat?.actor,
    userId
  })
  if (!chat) throw notFound('chat session')

  const [turnsByChat, decisions, profile] = await Promise.all([
    readTurns(gate, [chat], since),
    readDecisions(gate, chat, since),
    knownValues(gate, owner?.principal)
  ])
  const scrubber = scrubberFor(gate, profile, isSupport(staff) ? undefined : userId)
  const spoken = turnsByChat.get(id) ?? []
  const turns = isSupport(staff) ? spoken : await mapPaced(spoken, (turn) => disguise(scrubber, turn))
  // A call may have been answered with an action of another of the user's chats.
  const mentioned = decisions.flatMap(({ action }) => action ?? [])
  const rows = await listChatActions(gate.db, chat.actor, [id], mentioned)
  const served = rows.filter((row) => isServed(gate, chat, row) && row.created >= (since ?? 0))
  const actions = await withPreviews(gate, served, scrubber)
  return mergeStory({ turns, decisions, actions }, gate.now())
}
