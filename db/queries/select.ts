// The shapes that most queries have.
import { and, asc, type Column, gt, lt, type SQL, type SQLWrapper, sql } from 'drizzle-orm'
import type { PgTable } from 'drizzle-orm/pg-core'
import { type Database, named } from '../database.js'
import { type Page, type PageRequest, readPage } from '../paging.js'

interface Selection<Row> extends Promise<Row[]>, SQLWrapper {
  orderBy(...keys: SQLWrapper[]): this
  limit(rows: number): this
}

type RowOf<Table extends PgTable> = Table['$inferSelect']

/** The rows that meet every condition that is given. */
export function rowsOf<T extends PgTable>(db: Database, table: T, ...where: (SQL | undefined)[]): Selection<RowOf<T>> {
  const query = db.orm.select().from(table as PgTable)
  return query.where(and(...where)) as never
}

/** A page of those rows, in the order of a column whose values are distinct. */
export function pageOf<T extends PgTable>(
  db: Database,
  table: T,
  where: SQL | undefined,
  [key, order]: [keyof RowOf<T> & keyof T, typeof asc],
  request: PageRequest
): Promise<Page<RowOf<T>>> {
  const column = table[key] as Column
  const rest = request.cursor ? (order === asc ? gt : lt)(column, request.cursor) : undefined
  return readPage(request, key, (limit) => rowsOf(db, table, where, rest).orderBy(order(column)).limit(limit))
}

/** The values of a query's only column. */
export async function valuesOf<Value>(db: Database, query: SQLWrapper): Promise<Value[]> {
  return (await db.orm.execute(query)).map((row) => Object.values(row)[0] as Value)
}

/** Calls one of the functions that the migrations define. */
export async function callFunction<Result>(db: Database, name: string, ...values: unknown[]): Promise<Result> {
  const list = values.map((value) => sql`${value}`)
  return (await valuesOf(db, sql`select ${named(db, name)}(${sql.join(list, sql`, `)})`))[0] as Result
}
