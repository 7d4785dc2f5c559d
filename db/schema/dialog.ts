import type { PgSchema } from 'drizzle-orm/pg-core'

export const dialogTables = (_schema: PgSchema) => ({})
