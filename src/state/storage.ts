import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { connectToServer, type Database } from '../../db/database.js'
import { explain, SchemaIsNewer } from '../../db/errors.js'
import type { ServerLocation } from '../../db/location.js'
import { migrate } from '../../db/migrate.js'
import { reviseKeyWraps } from '../../db/queries/key-wraps.js'
import { addPartitionsAhead } from '../../db/queries/partitions.js'
import type { SealHeader } from '../../db/queries/seals.js'
import { Store } from '../../db/store.js'
import { describeError, type Logger } from '../base/log.js'
import { Keyring } from '../crypto/keyring.js'
import { openDataKey } from '../crypto/wrapping.js'

export interface StorageLocation {
  name: string
  /** Absent: the embedded database in `dataDir`. */
  database?: ServerLocation | undefined
  dataDir: string
  /** Newest first. Empty only with the embedded database, which then keeps its own. */
  secrets: readonly string[]
}

/** An open, migrated database with its keys: all that the command line needs, and the base of a gate. */
export interface Storage {
  db: Database
  store: Store
  keys: Keyring
  /** The database's time. */
  now: () => number
  /** The newest audit seal that this process has seen, which a database that has lost it cannot take back. */
  seen: { seal?: SealHeader }
}

export async function openDatabase({ name, database, dataDir }: Omit<StorageLocation, 'secrets'>): Promise<Database> {
  if (database) return connectToServer(name, database)
  const { openEmbedded } = await import('../../db/embedded/index.js')
  return openEmbedded(name, dataDir)
}

const secretFile = ({ dataDir }: StorageLocation): string => join(dataDir, 'secret')

/** The embedded database's own secret stays listed beside given ones, so that setting `secret` later rotates. */
export function secretsOf(location: StorageLocation): readonly string[] {
  const file = secretFile(location)
  return !location.database && existsSync(file) ? [...location.secrets, readFileSync(file, 'utf8')] : location.secrets
}

export async function startStorage(db: Database, dataKey: Buffer, log: Logger): Promise<Storage> {
  db.guardSchema(({ message }) => log.error({}, `this instance serves nothing any more: ${message}`))
  const store = new Store(db, (up, error) => {
    if (up) log.info({}, 'the database is back')
    else if (!(error instanceof SchemaIsNewer))
      log.error({ error: describeError(error) }, 'the database is unreachable')
  })
  await store.ping()
  return { db, store, keys: new Keyring(dataKey), now: () => store.clock.now(), seen: {} }
}

export async function openStorage(location: StorageLocation, log: Logger): Promise<Storage> {
  let db: Database | undefined
  try {
    db = await openDatabase(location)
    await migrate(db)
    if (secretsOf(location).length === 0)
      writeFileSync(secretFile(location), randomBytes(32).toString('base64url'), { mode: 0o600, flush: true })
    const { dataKey } = await reviseKeyWraps(db, (stored) => openDataKey(secretsOf(location), stored))
    await addPartitionsAhead(db)
    return await startStorage(db, dataKey, log)
  } catch (thrown) {
    await db?.close()
    throw new Error(`${location.name}: cannot open its storage: ${explain(thrown)}`)
  }
}

export async function closeStorage({ db, store }: Storage): Promise<void> {
  store.close()
  await db.close()
}
