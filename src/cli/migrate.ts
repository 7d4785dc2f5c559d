import { migrate as applyMigrations } from '../../db/migrate.js'
import { addPartitionsAhead } from '../../db/queries/partitions.js'
import type { Command } from './command.js'
import { STORAGE_FLAGS, withDatabase } from './command-storage.js'

export const migrate: Command = {
  summary: 'Create the schema, or bring it up to date',
  flags: STORAGE_FLAGS,
  run: (invocation) =>
    withDatabase(invocation, async (db) => {
      const applied = await applyMigrations(db)
      await addPartitionsAhead(db)
      for (const file of applied) invocation.print(`Applied ${file}`)
      invocation.print(`The ${db.embedded ? 'embedded database’s ' : ''}schema "${db.name}" is up to date.`)
    })
}
