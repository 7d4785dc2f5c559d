// What Drizzle's operators cannot say.
import { and, type Column, eq, gte, lt, type SQL, type SQLWrapper, sql } from 'drizzle-orm'

/** One parameter, however many ids there are. */
export const uuids = (ids: Iterable<string>): SQL => sql`${`{${[...new Set(ids)].join(',')}}`}::uuid[]`
export const isOneOf = (column: SQLWrapper, ids: Iterable<string>): SQL => sql`${column} = any(${uuids(ids)})`

/** Unlike `in`, this runs the query first and once, and then probes the column's index. */
export const isAmong = (column: SQLWrapper, query: SQLWrapper): SQL => sql`${column} = any(array(${query.getSQL()}))`

/** A subquery that the planner does not merge into a join. */
export const fenced = (query: SQLWrapper): SQL => sql`(${query.getSQL()} offset 0)`

/** For comparing a time with something other than a column. */
export const timestamp = (ms: number): SQL => sql`${new Date(ms).toISOString()}::timestamptz`

export const isWholeId = (id: string | undefined): id is string =>
  /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(id ?? '')

/** A filter by a whole id, or by an id's end, which no index serves. It is left out when there is no value. */
export function hasId(column: SQLWrapper, id: string | undefined): SQL | undefined {
  if (id === undefined) return undefined
  const ending = `%${id}`
  return isWholeId(id) ? sql`${column} = ${id}` : sql`${column}::text like ${ending}`
}

/** An equality filter that is left out when there is no value. */
export const matching = (column: Column, value: string | undefined): SQL | undefined =>
  value === undefined ? undefined : eq(column, value)

export interface Period {
  from: number
  /** Exclusive. */
  to: number
}

export type OpenPeriod = { from: number; to?: number | undefined }

export const within = (column: Column, { from, to }: OpenPeriod): SQL | undefined =>
  and(gte(column, from), to === undefined ? undefined : lt(column, to))

export const asJsonb = (value: unknown): SQL => sql`${JSON.stringify(value)}::text::jsonb`
