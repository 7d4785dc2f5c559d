import { and, asc, eq, isNotNull, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { Page, PageRequest } from '../paging.js'
import type { ActorRow, SessionRow } from '../rows.js'
import { hasId, isOneOf, matching } from './conditions.js'
import { pageOf, rowsOf, valuesOf } from './select.js'

export type NewActor = { id: string; tenant: string; salt: string }

export function actorFinder(db: Database): (lookup: string) => Promise<string | undefined> {
  const { subjects } = db.tables
  const query = db.orm
    .select({ actor: subjects.actor })
    .from(subjects)
    .where(eq(subjects.lookup, sql.placeholder('lookup')))
    .prepare('find_actor')
  return async (lookup) => (await query.execute({ lookup }))[0]?.actor
}

export async function addAnonymousActor(db: Database, actor: NewActor): Promise<void> {
  await db.orm.insert(db.tables.actors).values(actor)
}

/** Adds the actor and its link to a person, unless that person has one already. */
export async function addSubject(db: Database, actor: NewActor, lookup: string, sealedUserId: string): Promise<void> {
  const { actors, subjects } = db.tables
  await db.orm.execute(sql`
    with linked as (
      insert into ${subjects} (lookup, actor, user_id) values (${lookup}, ${actor.id}, ${sealedUserId})
      on conflict do nothing returning actor
    )
    insert into ${actors} (id, tenant, salt) select actor, ${actor.tenant}, ${actor.salt} from linked`)
}

export function listSalts(db: Database, ids: Iterable<string>): Promise<Pick<ActorRow, 'id' | 'salt'>[]> {
  const { id, salt } = db.tables.actors
  return db.orm.select({ id, salt }).from(db.tables.actors).where(isOneOf(id, ids))
}

/** The people whose keyed id is one of these. */
export const findLinked = (db: Database, lookups: Iterable<string>): Promise<{ actor: string; lookup: string }[]> =>
  rowsOf(db, db.tables.subjects, isOneOf(db.tables.subjects.lookup, lookups))

/** The actors that are revoked, or under legal hold. */
export function listMarked(
  db: Database,
  { tenant, mark, only }: { tenant: string; mark: 'revoked' | 'held'; only: string | undefined },
  request: PageRequest
): Promise<Page<ActorRow & { held: number | null }>> {
  const { actors } = db.tables
  const where = and(isNotNull(actors[mark]), eq(actors.tenant, tenant), matching(actors.id, only))
  return pageOf(db, actors, where, ['id', asc], request)
}

/** No index serves an id's end, so this reads through the table. */
export function listIdsEndingIn(
  db: Database,
  of: 'actions' | 'actors',
  tenant: string | undefined,
  end: string,
  limit: number
): Promise<string[]> {
  const table = db.tables[of]
  const where = and(matching(table.tenant, tenant), hasId(table.id, end))
  return valuesOf(db, db.orm.select({ id: table.id }).from(table).where(where).limit(limit))
}

type Owned = Pick<SessionRow, 'actor' | 'tenant'>

/** Staff name a row by its id alone; changing it goes through its actor. */
export async function findOwner(db: Database, kind: 'actions' | 'sessions', id: string): Promise<Owned | undefined> {
  const table = db.tables[kind]
  const [row] = await db.orm.select({ actor: table.actor, tenant: table.tenant }).from(table).where(eq(table.id, id))
  return row
}
