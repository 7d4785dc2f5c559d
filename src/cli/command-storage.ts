import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Database } from '../../db/database.js'
import { explain } from '../../db/errors.js'
import { migrate, pendingMigrations } from '../../db/migrate.js'
import { type KeyWrap, storedKeyWraps } from '../../db/queries/key-wraps.js'
import { addPartitionsAhead } from '../../db/queries/partitions.js'
import type { GateOptions } from '../app/options.js'
import { MIN_SECRET_LENGTH, resolveLocation } from '../app/settings.js'
import { ensure } from '../base/checks.js'
import type { Logger } from '../base/log.js'
import { openDataKey } from '../crypto/wrapping.js'
import {
  closeStorage,
  openDatabase,
  openStorage,
  type Storage,
  type StorageLocation,
  secretsOf,
  startStorage
} from '../state/storage.js'
import type { Flag, Invocation } from './command.js'
import { CONFIG_FLAG, loadConfig } from './command-config.js'

export const STORAGE_FLAGS = {
  database: { value: 'url', help: 'A PostgreSQL URL. Prefer DATABASE_URL for one that holds a password' },
  'data-dir': { value: 'folder', help: 'The embedded database’s folder; .<name> by default' },
  name: { value: 'name', help: 'The plugin’s `name`; toolgate by default' },
  ...CONFIG_FLAG
} satisfies Record<string, Flag>

type Given = Pick<GateOptions, 'name' | 'database' | 'dataDir' | 'secret'>
const SILENT: Logger = { info() {}, warn() {}, error() {} }

/** Flags win over `--config`, which wins over the environment. */
async function gather({ flags, env }: Invocation): Promise<Given> {
  const config: Given = flags.config ? await loadConfig({ flags }) : {}
  ensure(!(flags.database && flags['data-dir']), 'Give --database or --data-dir, not both.')
  const fallback = config.database ?? (config.dataDir ? undefined : env.DATABASE_URL || undefined)
  return {
    name: flags.name ?? config.name ?? 'toolgate',
    database: flags.database ?? (flags['data-dir'] ? undefined : fallback),
    dataDir: flags['data-dir'] ?? config.dataDir,
    secret: config.secret ?? (env.TOOLGATE_SECRET || undefined)
  }
}

/** Opens the database and makes sure that it answers, and that no newer release has migrated it. */
async function connect(location: StorageLocation): Promise<Database> {
  let db: Database | undefined
  try {
    db = await openDatabase(location)
    await pendingMigrations(db)
    return db
  } catch (thrown) {
    await db?.close()
    if (!location.database) throw thrown
    throw new Error(`cannot use the database that DATABASE_URL or --database names: ${explain(thrown)}`)
  }
}

/** For a command that needs no secret. */
export async function withDatabase<T>(invocation: Invocation, work: (db: Database) => Promise<T>): Promise<T> {
  const unusedSecret = ' '.repeat(MIN_SECRET_LENGTH)
  const db = await connect(resolveLocation({ ...(await gather(invocation)), secret: unusedSecret }))
  return work(db).finally(() => db.close())
}

/** Undefined if it has no keys yet. The wraps stay as they are: only the app knows which secrets are still in use. */
async function openExisting(location: StorageLocation, access: 'read' | 'write'): Promise<Storage | undefined> {
  if (!location.database && !existsSync(join(location.dataDir, 'postgres'))) return undefined
  const db = await connect(location)
  try {
    const wraps = await storedKeyWraps(db)
    if (wraps.length === 0) return await db.close().then(() => undefined)
    const dataKey = openKey(secretsOf(location), wraps)
    if (access === 'write') await migrate(db).then(() => addPartitionsAhead(db))
    return await startStorage(db, dataKey, SILENT)
  } catch (error) {
    await db.close()
    throw error
  }
}

function openKey(secrets: readonly string[], wraps: KeyWrap[]): Buffer {
  try {
    return openDataKey(secrets, wraps).dataKey
  } catch {
    throw new Error('the secret does not open this database. Set TOOLGATE_SECRET to the app’s `secret`.')
  }
}

/**
 * Opens the storage that `STORAGE_FLAGS` and the environment name, and closes it after `work`.
 * `read` changes nothing; `write` creates and migrates what is missing. Neither adds or retires a secret.
 */
export async function withStorage<T>(
  invocation: Invocation,
  access: 'read' | 'write',
  work: (storage: Storage) => Promise<T>
): Promise<T> {
  const given = await gather(invocation)
  ensure(given.secret || !given.database, 'a server database needs the app’s `secret`. Set TOOLGATE_SECRET.')
  const location = resolveLocation(given)
  let storage = await openExisting(location, access)
  if (!storage) {
    const place = location.database ? `the schema "${location.name}" of this database` : location.dataDir
    ensure(access === 'write', `no app has stored anything in ${place}. Check DATABASE_URL, --data-dir and --name.`)
    storage = await openStorage(location, SILENT)
  }
  return work(storage).finally(() => closeStorage(storage))
}
