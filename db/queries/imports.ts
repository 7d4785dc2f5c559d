import { and, eq, ne, sql } from 'drizzle-orm'
import { type Database, named } from '../database.js'
import { idOf } from '../rows.js'
import { asJsonb, isOneOf, uuids } from './conditions.js'
import { rowsOf } from './select.js'
import type { Span } from './turns.js'

export interface NewImportedChat {
  imported: string
  id: string
  visitor: string
  salt: string
  created: number
}

export interface ImportedChat extends Span {
  imported: string
  actor: string
  visitor: string
  salt: string
}

/** Adds each as a closed, anonymous chat, unless this or another import has added it already. */
export async function addImportedChats(db: Database, tenant: string, chats: readonly NewImportedChat[]): Promise<void> {
  const { actors, sessions, dialogs } = db.tables
  await db.orm.execute(sql`
    with given as (
      select * from jsonb_to_recordset(${asJsonb(chats)})
        as c(imported uuid, id uuid, visitor uuid, salt text, created float8)
    ), claimed as (
      insert into ${dialogs} (session, imported) select id, imported from given order by imported
      on conflict do nothing returning session
    ), added as (
      select given.* from given join claimed on session = id
    ), visitors as (
      insert into ${actors} (id, tenant, salt) select visitor, ${tenant}, salt from added
    )
    insert into ${sessions} (id, actor, visitor, tenant, locale, state, created)
    select id, visitor, visitor, ${tenant}, 'und', '{"counters":{},"closed":true}', ${named(db, 'from_ms')}(created) from added`)
}

export async function findImportedChats(db: Database, keys: readonly string[]): Promise<ImportedChat[]> {
  const { actors, sessions, dialogs } = db.tables
  const toMs = named(db, 'to_ms')
  // Lateral and fenced, so that the plan probes the indexes however stale the statistics get during an import.
  const rows = await db.orm.execute<ImportedChat & Record<string, unknown>>(sql`
    select chat.* from unnest(${uuids(keys)}) wanted cross join lateral (
      select imported, s.id, s.actor, s.visitor, (select salt from ${actors} where id = s.visitor), false as held,
        ${toMs}(earliest)::float8 as earliest, ${toMs}(latest)::float8 as latest
      from ${dialogs} cross join lateral (select * from ${sessions} where id = session offset 0) s
      where imported = wanted offset 0
    ) chat`)
  return rows.filter(({ salt }) => salt)
}

/** Gives anonymous chats to their users, as a login would. */
export async function bindImportedChats(db: Database, owners: readonly { id: string; actor: string }[]): Promise<void> {
  const { sessions } = db.tables
  await db.orm
    .update(sessions)
    .set({ actor: sql`given.actor` })
    .from(sql`jsonb_to_recordset(${asJsonb(owners)}) as given(id uuid, actor uuid)`)
    .where(
      and(isOneOf(sessions.id, owners.map(idOf)), eq(sessions.id, sql`given.id`), eq(sessions.actor, sessions.visitor))
    )
}

export async function findSessionIds(db: Database, tenant: string, ids: readonly string[]): Promise<string[]> {
  const { sessions } = db.tables
  return (await rowsOf(db, sessions, isOneOf(sessions.id, ids), eq(sessions.tenant, tenant))).map(idOf)
}

export async function hasTenants(db: Database): Promise<boolean> {
  const { actors } = db.tables
  return (await rowsOf(db, actors, ne(actors.tenant, '')).limit(1)).length > 0
}
