import { addAccess } from '../../db/queries/access-log.js'
import { listActionIdsOf, listActionsById, listChatActions } from '../../db/queries/actions.js'
import { type AuditScope, listAuditOf, listAuditPlaces } from '../../db/queries/audit.js'
import { type Chat, listChatsOf } from '../../db/queries/chats.js'
import { listHandoffsIn } from '../../db/queries/handoffs.js'
import { type ActionRow, idOf } from '../../db/rows.js'
import { toAction } from '../actions/present.js'
import { auditCutoff, dialogCutoff } from '../audit/cutoffs.js'
import { toAuditEntries } from '../audit/read-audit.js'
import { asRefusal } from '../audit/refusals.js'
import { groupBy } from '../base/groups.js'
import { mapPaced } from '../base/pacing.js'
import { notFound, present } from '../base/refusal.js'
import { iso } from '../base/time.js'
import type { Action } from '../contract/actions.js'
import type { AuditEntry } from '../contract/audit.js'
import type { Handoff } from '../contract/handoffs.js'
import type { SubjectRequest } from '../contract/privacy.js'
import { type Previewed, redactPreview, withPreviews } from '../dialog/previews.js'
import { CHATS_AT_ONCE, fitting, readTurns } from '../dialog/read-turns.js'
import { fieldFacts, knownValues, rewriteValue, type Scrubber, scrubberFor } from '../dialog/redaction.js'
import { startOf } from '../dialog/search.js'
import { mergeStory } from '../dialog/story.js'
import { isServed } from '../dialog/timeline.js'
import type { Staff } from '../identity/access.js'
import { toStaffHandoffs } from './handoffs.js'
import { type DataSubject, findSubject, openSubject } from './open-subject.js'
import type { StaffServices } from './services.js'

const ROWS_AT_ONCE = 1000
/** An action's output, like a turn's text, can be 256 KiB. */
const BODIES_AT_ONCE = 50

interface Subject extends DataSubject {
  scrubber: Scrubber
  chats: Map<string, Chat>
  audit: AuditScope
  /** The `seq` of their audit rows, by chat. */
  places: Map<string | null, number[]>
}

function* slices<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size)
}

const ascending = (places: number[]): number[] => places.sort((a, b) => a - b)
const stretchOf = (places: number[]): [number, number] => [places[0] ?? 0, places.at(-1) ?? 0]

/** The inside of a JSON array. */
async function* listed(batches: AsyncIterable<object[]> | Iterable<object[]>): AsyncGenerator<string> {
  let comma = ''
  for await (const batch of batches) {
    if (batch.length === 0) continue
    yield comma + JSON.stringify(batch).slice(1, -1)
    comma = ','
  }
}

function previewed(gate: StaffServices, subject: Subject, rows: ActionRow[]): Promise<Previewed[]> {
  const served = rows.filter((row) => isServed(gate, subject.chats.get(row.session), row))
  return withPreviews(gate, served, subject.scrubber)
}

async function* exportSessions(gate: StaffServices, subject: Subject): AsyncGenerator<string> {
  const all = [...subject.chats.values()]
  for (let done = 0; done < all.length; ) {
    const chats = fitting(all.slice(done, done + CHATS_AT_ONCE))
    const sessions = chats.map(idOf)
    const stretch = stretchOf(ascending(sessions.flatMap((id) => subject.places.get(id) ?? [])))
    const turns = await readTurns(gate, chats)
    const decisions = groupBy(await listAuditOf(gate.db, { ...subject.audit, sessions, stretch }), (row) => row.session)
    const rows = await listChatActions(gate.db, subject.actor, sessions)
    const actions = groupBy(await previewed(gate, subject, rows), ({ row }) => row.session)
    for (const chat of chats) {
      const { id } = chat
      const story = { turns: turns.get(id) ?? [], decisions: decisions.get(id) ?? [], actions: actions.get(id) ?? [] }
      yield `${done++ > 0 ? ',' : ''}{"sessionId":"${id}","startedAt":"${iso(startOf(chat))}","items":[`
      yield* listed(slices(mergeStory(story, gate.now()), BODIES_AT_ONCE))
      yield ']}'
    }
  }
}

async function redactAction(gate: StaffServices, { vault, scrubber }: Subject, shown: Previewed): Promise<Action> {
  const { input, output, error, rejection, receipt, ...action } = toAction(gate, vault, shown.row, 'agent')
  const memory = gate.chatRedactor.teach(shown.memory, fieldFacts(gate.tools.get(action.tool), 'output', output))
  const redacted = {
    ...(receipt && { receipt: await redactPreview(scrubber, receipt) }),
    ...(await scrubber.value({ input, ...present({ output, error, rejection }) }, 'user'))
  }
  return { ...action, preview: shown.preview, ...rewriteValue(gate, memory, redacted) }
}

async function* exportActions(gate: StaffServices, subject: Subject): AsyncGenerator<Action[]> {
  for (const ids of slices(await listActionIdsOf(gate.db, subject.actor), BODIES_AT_ONCE)) {
    const actions = await previewed(gate, subject, await listActionsById(gate.db, ids))
    yield await mapPaced(actions, (shown) => redactAction(gate, subject, shown))
  }
}

/** The pseudonyms of the staff who acted are other people's data. Which rules applied is the business's own. */
async function* exportAudit(gate: StaffServices, { audit, places, scrubber }: Subject): AsyncGenerator<AuditEntry[]> {
  for (const some of slices(ascending([...places.values()].flat()), ROWS_AT_ONCE)) {
    const entries = await toAuditEntries(gate, await listAuditOf(gate.db, { ...audit, stretch: stretchOf(some) }))
    yield await mapPaced(entries, ({ approver, operator, rules, target, ...entry }) => ({
      ...entry,
      ...scrubber.labels(present({ target }))
    }))
  }
}

async function* exportHandoffs(gate: StaffServices, { chats, held }: Subject): AsyncGenerator<Handoff[]> {
  const since = held ? 0 : dialogCutoff(gate)
  for (const sessions of slices([...chats.keys()], CHATS_AT_ONCE)) {
    const rows = (await listHandoffsIn(gate.db, sessions)).filter(
      (row) => row.status !== 'closed' || row.changed >= since
    )
    yield (await toStaffHandoffs(gate, rows)).map(({ takenBy, takenByUserId, ...handoff }) => handoff)
  }
}

/** A failure ends the text in a throw, before its closing brace, so that a part never passes for the whole. */
async function* writeDocument(gate: StaffServices, tenant: string, subject: Subject): AsyncGenerator<string> {
  try {
    yield `${JSON.stringify({ ...subject.name, pseudonym: subject.actor }).slice(0, -1)},"sessions":[`
    yield* exportSessions(gate, subject)
    yield '],"actions":['
    yield* listed(exportActions(gate, subject))
    yield '],"handoffs":['
    yield* listed(exportHandoffs(gate, subject))
    yield '],"audit":['
    yield* listed(exportAudit(gate, subject))
    // An erasure meanwhile, or a guest's login, has left gaps.
    if ((await findSubject(gate, tenant, subject.name))?.actor !== subject.actor) throw notFound('person')
    yield ']}'
  } catch (error) {
    throw asRefusal(gate, error)
  }
}

/** Everything that is kept about a person, before and after their logins, redacted like the log itself, as JSON text. */
export async function exportSubject(
  gate: StaffServices,
  staff: Staff,
  request: SubjectRequest
): Promise<AsyncIterable<string>> {
  const { subject, row } = await openSubject(gate, staff, 'export', request)
  await addAccess(gate.db, row)
  const { actor, principal, held } = subject
  const scrubber = scrubberFor(gate, await knownValues(gate, principal))
  const chats = await listChatsOf(gate.db, actor)
  const actors = [actor, ...chats.flatMap(({ visitor }) => visitor ?? [])]
  const audit = { actors, held, since: held ? 0 : auditCutoff(gate) }
  const places = await listAuditPlaces(gate.db, audit)
  return writeDocument(gate, staff.tenant, {
    ...subject,
    scrubber,
    audit,
    places,
    chats: new Map(chats.map((chat) => [chat.id, chat]))
  })
}
