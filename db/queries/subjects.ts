import { and, eq, isNotNull, sql } from 'drizzle-orm'
import { holdsTargets } from '../action-states.js'
import { type Database, inTransaction } from '../database.js'
import { idOf, type NewAuditRow } from '../rows.js'
import type { Tables } from '../schema/index.js'
import { addAccess, type NewAccess } from './access-log.js'
import type { NewActor } from './actors.js'
import { appendAudit } from './audit.js'
import { isOneOf, uuids } from './conditions.js'
import { callFunction } from './select.js'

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

/** What a change by staff leaves in the two logs. It commits with the change. */
export interface Trace {
  audit: NewAuditRow
  access: NewAccess
}

async function addTrace(tx: Database, { audit, access }: Trace): Promise<void> {
  await appendAudit(tx, [audit])
  await addAccess(tx, access)
}

/** Nothing if the actor has been erased meanwhile. A hold that already stands keeps its time. */
export function saveHold(
  db: Database,
  actor: string,
  held: boolean,
  traceOf: (changed: boolean) => Trace
): Promise<{ since: number | null; changed: boolean } | undefined> {
  const { actors } = db.tables
  return inTransaction(db, async (tx) => {
    await callFunction(tx, 'lock_holds')
    const isTheirs = and(eq(actors.id, actor), isNotNull(actors.salt))
    const [before] = await tx.orm.select({ since: actors.held }).from(actors).where(isTheirs).for('no key update')
    if (!before) return undefined
    const changed = held !== (before.since !== null)
    const trace = traceOf(changed)
    const since = held ? (before.since ?? trace.audit.at) : null
    await tx.orm.update(actors).set({ held: since }).where(isTheirs)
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

/**
 * Deletes all that an actor owns, and their key. If they are revoked, `heir` takes over their link and their
 * revocation, with none of their history. Returns the obstacle, if there is one.
 */
export function eraseActor(
  db: Database,
  actor: string,
  heir: NewActor & { sealedUserId: string },
  trace: Trace
): Promise<Erased | 'gone' | 'held' | 'unfinished'> {
  const { actors, subjects, sessions, actions, handoffs, idempotencyKeys, turns, heldTurns } = db.tables
  return inTransaction(db, async (tx) => {
    const { orm } = tx
    await callFunction(tx, 'lock_holds')
    // From here on, no decision of theirs commits.
    const [owner] = await orm.select().from(actors).where(eq(actors.id, actor)).for('update')
    if (!owner?.salt) return 'gone'
    if (owner.held !== null) return 'held'
    const theirs = await orm
      .select({ id: actions.id, status: actions.status })
      .from(actions)
      .where(eq(actions.actor, actor))
    if (theirs.some(({ status }) => holdsTargets(status))) return 'unfinished'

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

    const { sealedUserId, ...successor } = heir
    if (owner.revoked === null) await orm.delete(subjects).where(eq(subjects.actor, actor))
    else {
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
