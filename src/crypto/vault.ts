import { createCipheriv, createDecipheriv, createSecretKey, type KeyObject, randomBytes } from 'node:crypto'

const NONCE_BYTES = 12
const TAG_BYTES = 16
const NONCES_AT_ONCE = 256

let nonces = Buffer.alloc(0)

/** Drawing random bytes costs nearly the same for one nonce as for many. Each is handed out once. */
function nextNonce(): Buffer {
  if (nonces.length === 0) nonces = randomBytes(NONCE_BYTES * NONCES_AT_ONCE)
  const nonce = nonces.subarray(0, NONCE_BYTES)
  nonces = nonces.subarray(NONCE_BYTES)
  return nonce
}

/**
 * Encrypts JSON values with AES-256-GCM. JSON escapes NUL and half surrogate pairs, so any string survives.
 * `place` names where a value belongs: moved elsewhere, it no longer opens.
 */
export class Vault {
  readonly #key: KeyObject

  constructor(key: Buffer) {
    this.#key = createSecretKey(key)
  }

  seal(value: unknown, place: string): string {
    const nonce = nextNonce()
    const cipher = createCipheriv('aes-256-gcm', this.#key, nonce).setAAD(Buffer.from(place))
    const parts = [nonce, cipher.update(JSON.stringify(value), 'utf8'), cipher.final(), cipher.getAuthTag()]
    return Buffer.concat(parts).toString('base64url')
  }

  /** Throws if the value was altered, or sealed under another key or for another place. */
  open<T>(sealed: string, place: string): T {
    const bytes = Buffer.from(sealed, 'base64url')
    const nonce = bytes.subarray(0, NONCE_BYTES)
    const decipher = createDecipheriv('aes-256-gcm', this.#key, nonce, { authTagLength: TAG_BYTES })
    decipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(-TAG_BYTES))
    const text = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)).toString()
    decipher.final()
    return JSON.parse(text) as T
  }
}
