import { createCipheriv, createDecipheriv, randomFillSync } from 'node:crypto'

const NONCE_BYTES = 12
const TAG_BYTES = 16
const MAX_REMEMBERED = 1024

// Drawn in bulk: asking the system for 12 bytes costs as much as encrypting a row.
const nonces = Buffer.alloc(NONCE_BYTES * 512)
let used = nonces.length

function nextNonce(): Buffer {
  if (used === nonces.length) {
    randomFillSync(nonces)
    used = 0
  }
  used += NONCE_BYTES
  return nonces.subarray(used - NONCE_BYTES, used)
}

function encrypt(key: Buffer, text: string, place: string): string {
  const nonce = nextNonce()
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(place))
  return Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]).toString('base64url')
}

function decrypt(key: Buffer, sealed: string, place: string): string {
  const bytes = Buffer.from(sealed, 'base64url')
  const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
  decipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(-TAG_BYTES))
  const text = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)).toString()
  decipher.final()
  return text
}

/** A kind of value that is usually needed again at once. Setting a cipher up costs far more than running it. */
type Kind = 'ref' | 'body' | 'result'

interface Known {
  place: string
  text: string
  sealed: string
}

/**
 * Encrypts JSON values with AES-256-GCM. JSON escapes NUL and half surrogate pairs, so any string survives.
 * `place` names where a value belongs: moved elsewhere, it no longer opens.
 * The last small value of each `kind` is remembered, so sealing it twice in a row gives the same ciphertext.
 */
export class Vault {
  readonly #key: Buffer
  readonly #last: Record<Kind, Known | undefined> = { ref: undefined, body: undefined, result: undefined }

  constructor(key: Buffer) {
    this.#key = key
  }

  seal(value: unknown, place: string, kind?: Kind): string {
    const text = JSON.stringify(value)
    const last = kind && this.#last[kind]
    if (last?.text === text && last.place === place) return last.sealed
    const sealed = encrypt(this.#key, text, place)
    if (kind && text.length <= MAX_REMEMBERED) this.#last[kind] = { place, text, sealed }
    return sealed
  }

  /** Throws if the value was altered, or sealed under another key or for another place. */
  open<T>(sealed: string, place: string, kind?: Kind): T {
    const last = kind && this.#last[kind]
    if (last?.sealed === sealed && last.place === place) return JSON.parse(last.text) as T
    const text = decrypt(this.#key, sealed, place)
    if (kind && text.length <= MAX_REMEMBERED) this.#last[kind] = { place, text, sealed }
    return JSON.parse(text) as T
  }

  /** Lets go of an action's values, which would otherwise outlive their request by far. */
  forgetAction(): void {
    this.#last.body = this.#last.result = undefined
  }
}
