// What goes into, and comes out of, the two statements that requests share: `load_rows` and `commit_rows`.
import { getTableColumns } from 'drizzle-orm'
import { ACTION_STATUSES, isFinal } from './action-states.js'
import type { Changes, Loaded, LoadRequest } from './changes.js'
import type { ActionRow } from './rows.js'
import type { Tables } from './schema/index.js'

/** A function's arguments: their types, or their values, by name. */
export type Arguments<Value> = Record<string, Value>

/** Rows cross to SQL as JSON of their table's own type. Only their times differ: text there, milliseconds here. */
export type TimeColumns = Record<keyof Tables, string[]>

export function timeColumnsOf(tables: Tables): TimeColumns {
  const timesIn = (table: Tables[keyof Tables]): string[] =>
    Object.entries(getTableColumns(table)).flatMap(([name, { dataType }]) => (dataType === 'custom' ? name : []))
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, timesIn(table)])) as TimeColumns
}

/** Changes `row` itself. */
function convertTimes<Row extends object>(columns: string[], row: Row, convert: (time: never) => unknown): Row {
  const fields = row as Record<string, unknown>
  for (const name of columns) if (fields[name] != null) fields[name] = convert(fields[name] as never)
  return row
}

const UNFINISHED = `{${ACTION_STATUSES.filter((status) => !isFinal(status)).join()}}`

export const LOAD_TYPES: Arguments<string> = { requests: 'json', unfinished: 'text[]' }
export const toLoad = (requests: readonly LoadRequest[]): Arguments<string> => ({
  requests: JSON.stringify(requests),
  unfinished: UNFINISHED
})

export function fromLoad(times: TimeColumns, loaded: Loaded, modes: number): Loaded {
  const { actor, session, relatedSessions, handoffs, actions } = loaded
  return {
    actor: actor ? convertTimes(times.actors, actor, Date.parse) : undefined,
    session: session ? convertTimes(times.sessions, session, Date.parse) : undefined,
    relatedSessions: relatedSessions?.map((other) => convertTimes(times.sessions, other, Date.parse)),
    handoffs: handoffs?.map((handoff) => convertTimes(times.handoffs, handoff, Date.parse)) ?? [],
    actions: actions?.map((action) => convertTimes(times.actions, action, Date.parse)) ?? [],
    modes
  }
}

/** Only the columns that change, and those that do when a login takes the action over from `actor`. */
function toUpdate(row: ActionRow, actor: string): object {
  const { id, status, changed, due, revision, facts, result, fingerprint, ref, body } = row
  const update = { id, actor, status, changed, due, revision, facts, result }
  return row.actor === actor ? update : { ...update, fingerprint, ref, body }
}

/** The arguments of `commit_rows`, each with the table whose times its rows have. */
const COMMIT_TABLES = {
  actor_rows: 'actors',
  free: undefined,
  new_sessions: 'sessions',
  session_rows: undefined,
  bindings: undefined,
  new_actions: 'actions',
  action_rows: 'actions',
  released: undefined,
  held: undefined,
  handoff_rows: 'handoffs',
  entry_rows: 'handoffEntries',
  done_jobs: undefined,
  job_rows: 'jobs',
  audit_rows: undefined
} as const
type Part = keyof typeof COMMIT_TABLES

export const COMMIT_TYPES: Arguments<string> = Object.fromEntries(
  Object.keys(COMMIT_TABLES).map((name) => [name, 'json'])
)

/** Every row names the actor whose version guards it. */
function listRows(changes: Changes, add: (part: Part, row: object) => void): void {
  const { id: actor, version, usage, revoked } = changes.actor
  add('actor_rows', { id: actor, expected: changes.before.version, version, usage, revoked })
  for (const session of changes.sessions.values()) {
    const { id, state, tenant } = session
    if (changes.added.has(id)) add('new_sessions', session)
    else add('session_rows', { id, actor, state })
    if (session.actor !== actor) add('bindings', { id, actor, heir: session.actor, tenant })
  }
  for (const action of changes.actions.values()) {
    if (changes.added.has(action.id)) add('new_actions', action)
    else add('action_rows', toUpdate(action, actor))
  }
  for (const hold of changes.free) add('free', hold)
  for (const hold of changes.released) add('released', hold)
  for (const hold of changes.held) add('held', hold)
  for (const handoff of changes.handoffs.values()) add('handoff_rows', handoff)
  for (const entry of changes.entries) add('entry_rows', { ...entry, actor })
  for (const job of changes.doneJobs) add('done_jobs', { ...job, actor })
  for (const job of changes.jobs.values()) add('job_rows', job)
  for (const row of changes.audit) add('audit_rows', row)
}

export function toCommit(times: TimeColumns, all: Iterable<Changes>): Arguments<string> {
  // The rows of one commit have only a few different times among them.
  const texts = new Map<number, string>()
  const toText = (time: number): string => {
    if (!texts.has(time)) texts.set(time, new Date(time).toISOString())
    return texts.get(time) as string
  }
  const parts = new Map<Part, object[]>()
  const add = (part: Part, row: object): void => {
    const table = COMMIT_TABLES[part]
    if (!parts.has(part)) parts.set(part, [])
    parts.get(part)?.push(table ? convertTimes(times[table], { ...row }, toText) : row)
  }
  for (const changes of all) listRows(changes, add)
  return Object.fromEntries(Array.from(parts, ([part, rows]) => [part, JSON.stringify(rows)]))
}
