import { randomBytes } from 'node:crypto'
import type { KeyWrap } from '../../db/queries/key-wraps.js'
import { deriveKey } from './keyring.js'
import { Vault } from './vault.js'

const PLACE = 'data key'

function unwrap(vault: Vault, { wrapped }: KeyWrap): string | undefined {
  try {
    return vault.open<string>(wrapped, PLACE)
  } catch {
    return undefined
  }
}

/**
 * Opens the data key, or makes one, and wraps it under the newest secret. A wrap that is older than every listed
 * secret goes, which retires its secret; a newer one stays, so a straggler in a rolling deploy undoes nothing.
 */
export function openDataKey(secrets: readonly string[], stored: KeyWrap[]): { dataKey: Buffer; wraps: KeyWrap[] } {
  const vaults = secrets.map((secret) => new Vault(deriveKey(secret, 'wrap')))
  const opened = stored.flatMap((wrap) =>
    vaults.flatMap((vault) => {
      const key = unwrap(vault, wrap)
      return key ? [{ key, vault, generation: wrap.generation }] : []
    })
  )
  if (stored.length > 0 && opened.length === 0) {
    throw new Error(
      '`secret` does not open this database. Set the secret that it was written with; to rotate, list both, newest first.'
    )
  }
  const key = opened[0]?.key ?? randomBytes(32).toString('base64url')
  const oldest = Math.min(...opened.map(({ generation }) => generation))
  const wraps = stored.filter(({ generation }) => generation >= oldest)
  const newest = vaults[0] as Vault
  if (!opened.some(({ vault }) => vault === newest)) {
    wraps.push({
      generation: Math.max(0, ...stored.map((wrap) => wrap.generation)) + 1,
      wrapped: newest.seal(key, PLACE)
    })
  }
  return { dataKey: Buffer.from(key, 'base64url'), wraps }
}
