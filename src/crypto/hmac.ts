import { hash } from 'node:crypto'

const BLOCK = 64
const SCRATCH = 4096

/**
 * HMAC-SHA-256 (RFC 2104) under a 32-byte key, in hex. It equals `createHmac`, whose object for each message costs
 * several times the hashing: a call takes up to five of these.
 */
export function hmacWith(key: Buffer): (text: string) => string {
  const padded = (pad: number, room: number): Buffer => {
    const buffer = Buffer.alloc(BLOCK + room, pad)
    for (const [index, byte] of key.entries()) buffer[index] = byte ^ pad
    return buffer
  }
  const [inner, outer] = [padded(0x36, SCRATCH), padded(0x5c, 32)]
  return (text) => {
    // A UTF-16 unit takes at most 3 bytes.
    const message = text.length * 3 <= SCRATCH ? inner : padded(0x36, Buffer.byteLength(text))
    const end = BLOCK + message.write(text, BLOCK)
    outer.write(hash('sha256', message.subarray(0, end), 'binary'), BLOCK, 'binary')
    return hash('sha256', outer, 'hex')
  }
}
