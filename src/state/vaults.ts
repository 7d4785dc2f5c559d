import { listSalts } from '../../db/queries/actors.js'
import { mapPaced } from '../base/pacing.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Vault } from '../crypto/vault.js'
import type { Storage } from './storage.js'

/** The same before and after a login. What it seals is deleted with the chat. */
export const chatVault = (keys: Keyring, session: string): Vault => keys.vault(`chat ${session}`)

/** The vaults of these rows' actors. An erased or purged actor has none. */
export async function vaultsOf(
  { db, keys }: Storage,
  rows: readonly { actor: string | null }[]
): Promise<Map<string, Vault>> {
  const actors = rows.flatMap(({ actor }) => actor ?? [])
  return new Map((await listSalts(db, actors)).flatMap(({ id, salt }) => (salt ? [[id, keys.vault(salt)]] : [])))
}

/** Opens each row with its actor's vault. Those whose key has just been erased are left out. */
export async function openEach<Row extends { actor: string }, Opened>(
  storage: Storage,
  rows: readonly Row[],
  open: (row: Row, vault: Vault) => Opened | Promise<Opened>
): Promise<Opened[]> {
  const vaults = await vaultsOf(storage, rows)
  const kept = rows.filter(({ actor }) => vaults.has(actor))
  return mapPaced(kept, (row) => open(row, vaults.get(row.actor) as Vault))
}
