import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { connectToServer, type Database } from '../../db/database.js'
import { explain } from '../../db/errors.js'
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

/** The embedded database's own secret. It stays listed beside given ones, so that setting `secret` later rotates. */
function embeddedSecrets({ dataDir, secrets }: StorageLocation): readonly string[] {
  const file = join(dataDir, 'secret')
  if (existsSync(file)) return [...secrets, readFileSync(file, 'utf8')]
  if (secrets.length > 0) return secrets
  const secret = randomBytes(32).toString('base64url')
  writeFileSync(file, secret, { mode: 0o600, flush: true })
  return [secret]
}

export async function openStorage(location: StorageLocation, log: Logger): Promise<Storage> {
  let db: Database | undefined
  try {
    db = await openDatabase(location)
    await migrate(db)
    const secrets = db.embedded ? embeddedSecrets(location) : location.secrets
    const { dataKey } = await reviseKeyWraps(db, (stored) => openDataKey(secrets, stored))
    await addPartitionsAhead(db)
    const store = new Store(db, (up, error) =>
      up
        ? log.info({}, 'the database is back')
        : log.error({ error: describeError(error) }, 'the database is unreachable')
    )
    await store.ping()
    return { db, store, keys: new Keyring(dataKey), now: () => store.clock.now(), seen: {} }
  } catch (thrown) {
    await db?.close()
    throw new Error(`${location.name}: cannot open its storage: ${explain(thrown)}`)
  }
}

export async function closeStorage({ db, store }: Storage): Promise<void> {
  store.close()
  await db.close()
}
