import { type Column, eq, type SQL } from 'drizzle-orm'

export interface Paging {
  /** The key of the previous page's last row. */
  cursor: string | undefined
  limit: number
}

/** An equality filter that is left out when there is no value. */
export const matching = (column: Column, value: string | undefined): SQL | undefined =>
  value === undefined ? undefined : eq(column, value)
