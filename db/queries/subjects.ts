import { and, eq, notExists, sql } from 'drizzle-orm'
import { holdsTargets } from '../action-states.js'
import { type Database, inTransaction } from '../database.js'
import { type ActionRow, idOf, type NewAuditRow } from '../rows.js'
import type { Tables } from '../schema/index.js'
import { addAccess, type NewAccess } from './access-log.js'
import type { NewActor } from './actors.js'
import { appendAudit } from './audit.js'
import { isOneOf, uuids } from './conditions.js'
import { callFunction, valuesOf } from './select.js'

export type Subject = Pick<Tables['actors']['$inferSelect'], 'id' | 'tenant' | 'salt' | 'held'> & {
  sealedUserId: string
}

/** Of these actors, those that stand for a person. */
export function listSubjects(db: Database, ids: readonly string[]): Promise<Subject[]> {
  const { actors, subjects } = db.tables
  const { id, tenant, salt, held } = actors
  return db.orm
    .select({ id, tenant, salt, held, sealedUserId: subjects.userId })
    .from(subjects)
    .innerJoin(actors, eq(id, subjects.actor))
    .where(isOneOf(subjects.actor, ids))
}

/** Of these actors, those that are guests, each with the id of their chat. */
export async function findGuestChats(db: Database, ids: readonly string[]): Promise<Map<string, string>> {
  const { id, actor, visitor } = db.tables.sessions
  const isGuest = and(isOneOf(actor, ids), eq(actor, visitor))
  const chats = await db.orm.select({ id, actor }).from(db.tables.sessions).where(isGuest)
  return new Map(chats.map((chat) => [chat.actor, chat.id]))
}

/** Of these actors, those that only a revocation has made, and that have not had a chat since. */
export async function findUnseen(db: Database, ids: readonly string[]): Promise<Set<string>> {
  const { actors, sessions } = db.tables
  const chats = db.orm.select({ id: sessions.id }).from(sessions).where(eq(sessions.actor, actors.id))
  const isUnseen = and(isOneOf(actors.id, ids), sql`${actors.usage}->>'unseen' is not null`, notExists(chats))
  return new Set(await valuesOf<string>(db, db.orm.select({ id: actors.id }).from(actors).where(isUnseen)))
}

/** A person as staff found them. */
interface Found {
  actor: string
  guestChat: string | undefined
}

/** Locks their row. Nothing if they have been erased since they were found or, as a guest, have logged in. */
async function lockActor(
  tx: Database,
  { actor, guestChat }: Found,
  strength: 'update' | 'no key update'
): Promise<Tables['actors']['$inferSelect'] | undefined> {
  const { actors, sessions } = tx.tables
  await callFunction(tx, 'lock_holds')
  const [row] = await tx.orm.select().from(actors).where(eq(actors.id, actor)).for(strength)
  if (!row?.salt) return undefined
  if (guestChat === undefined) return row
  // The chat's row is locked too, because an import gives a chat to its user without locking the guest.
  const isTheirs = and(eq(sessions.id, guestChat), eq(sessions.actor, actor))
  const [chat] = await tx.orm.select({ id: sessions.id }).from(sessions).where(isTheirs).for('no key update')
  return chat && row
}

/** Unlinks an actor from their id if a revocation, now lifted, was all that there was to them. */
export function forgetIfUnseen(db: Database, actor: string): Promise<void> {
  const { actors, subjects } = db.tables
  return inTransaction(db, async (tx) => {
    const row = await lockActor(tx, { actor, guestChat: undefined }, 'update')
    if (!row || row.revoked !== null || row.held !== null || !(await findUnseen(tx, [actor])).has(actor)) return
    await tx.orm
      .update(actors)
      .set({ salt: null, version: sql`${actors.version} + 1` })
      .where(eq(actors.id, actor))
    await tx.orm.delete(subjects).where(eq(subjects.actor, actor))
  })
}

/** What a change by staff leaves in the two logs. It commits with the change. */
export interface Trace {
  audit: NewAuditRow
  access: NewAccess
}

async function addTrace(tx: Database, { audit, access }: Trace): Promise<void> {
  await appendAudit(tx, [audit])
  await addAccess(tx, access)
}

/** Nothing if the person is no longer as they were found. A hold that already stands keeps its time. */
export function saveHold(
  db: Database,
  found: Found,
  held: boolean,
  traceOf: (changed: boolean) => Trace
): Promise<{ since: number | null; changed: boolean } | undefined> {
  const { actors } = db.tables
  return inTransaction(db, async (tx) => {
    const before = await lockActor(tx, found, 'no key update')
    if (!before) return undefined
    const changed = held !== (before.held !== null)
    const trace = traceOf(changed)
    const since = held ? (before.held ?? trace.audit.at) : null
    await tx.orm.update(actors).set({ held: since }).where(eq(actors.id, found.actor))
    await addTrace(tx, trace)
    return { since, changed }
  })
}

export interface Erased {
  sessions: number
  turns: number
  actions: number
  revoked: boolean
}

export type Heir = NewActor & { sealedUserId: string }
export type Unfinished = Pick<ActionRow, 'id' | 'status' | 'due'>

/**
 * Deletes all that an actor owns, and their key. If they are revoked, `heir` takes over their link and their
 * revocation, with none of their history; a guest has no link, and needs none. Returns the obstacle, if there is one.
 */
export function eraseActor(
  db: Database,
  found: Found,
  heir: Heir | undefined,
  trace: Trace
): Promise<Erased | 'gone' | 'held' | { unfinished: Unfinished[] }> {
  const { actor } = found
  const { actors, subjects, sessions, actions, handoffs, idempotencyKeys, turns, heldTurns } = db.tables
  return inTransaction(db, async (tx) => {
    const { orm } = tx
    // From here on, no decision of theirs commits.
    const owner = await lockActor(tx, found, 'update')
    if (!owner) return 'gone'
    if (owner.held !== null) return 'held'
    const theirs = await orm
      .select({ id: actions.id, status: actions.status, due: actions.due })
      .from(actions)
      .where(eq(actions.actor, actor))
      .orderBy(actions.id)
    const unfinished = theirs.filter(({ status }) => holdsTargets(status))
    if (unfinished.length > 0) return { unfinished }

    // Before the turns: this waits for any that are being logged, and lets no more in.
    const chats = await orm
      .delete(sessions)
      .where(eq(sessions.actor, actor))
      .returning({ id: sessions.id, visitor: sessions.visitor })
    const selves = [actor, ...chats.flatMap(({ visitor }) => visitor ?? [])]
    await orm
      .update(actors)
      .set({ salt: null, revoked: null, usage: sql`default`, version: sql`${actors.version} + 1` })
      .where(isOneOf(actors.id, selves))
    const clear = (table: typeof turns | typeof heldTurns | typeof handoffs) =>
      orm.delete(table).where(isOneOf(table.session, chats.map(idOf)))
    const deleted = [await clear(turns), await clear(heldTurns)]
    await clear(handoffs)
    await orm.delete(idempotencyKeys).where(eq(idempotencyKeys.actor, actor))
    await callFunction(tx, 'delete_actions', uuids(theirs.map(idOf)))

    if (owner.revoked === null || !heir) await orm.delete(subjects).where(eq(subjects.actor, actor))
    else {
      const { sealedUserId, ...successor } = heir
      await orm.insert(actors).values({ ...successor, revoked: trace.audit.at })
      await orm.update(subjects).set({ actor: heir.id, userId: sealedUserId }).where(eq(subjects.actor, actor))
    }
    await addTrace(tx, trace)
    return {
      sessions: chats.length,
      turns: deleted.reduce((sum, { count }) => sum + count, 0),
      actions: theirs.length,
      revoked: owner.revoked !== null
    }
  })
}
