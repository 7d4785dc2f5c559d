import { dialogSize } from '../../db/queries/chats.js'
import type { NewTurn } from '../../db/queries/turns.js'
import { Refusal } from '../base/refusal.js'
import type { Turn } from '../contract/dialog.js'
import { takeAllowance } from '../identity/limiter.js'
import type { IdentityServices } from '../identity/services.js'
import type { Agent } from '../identity/tokens.js'

/** What a turn, or one of its tags, takes besides its text: a row and its index entries. */
const ROW_BYTES = 256

/** Of a system prompt, only its hash is kept. */
const sentSize = (turn: Turn): number =>
  Buffer.byteLength(JSON.stringify(turn.role === 'system' ? { ...turn, text: '' } : turn)) + ROW_BYTES

const storedSize = ({ body, tags }: NewTurn): number => body.length + ROW_BYTES * (1 + tags.length)

/**
 * Anybody can chat without a login, so what such a chat, and its address, may store is small. The turns count as they
 * were sent, so that a refusal costs no redaction. The function that it gives counts what they have grown by once sealed.
 */
export async function admitAnonymous(
  gate: IdentityServices,
  { sessionId, address }: Agent,
  turns: readonly Turn[]
): Promise<(sealed: readonly NewTurn[]) => Promise<void>> {
  const max = gate.settings.limits.anonymousDialogKiB
  const used = await dialogSize(gate.db, sessionId)
  let takenKiB = 0
  async function count(sizes: number[]): Promise<void> {
    const bytes = sizes.reduce((sum, size) => sum + size, 0)
    if (bytes + used.bytes + ROW_BYTES * used.rows > max * 1024) {
      const detail = `Nothing was stored: a chat without a login may log ${max} KiB. Log in, or open a new chat session.`
      throw new Refusal('budget_exceeded', detail, { reason: 'anonymousDialogKiB' })
    }
    const more = Math.ceil(bytes / 1024) - takenKiB
    takenKiB += more
    if (address && more > 0) await takeAllowance(gate, 'addressDialogKiBPerMinute', address, more)
  }
  await count(turns.map(sentSize))
  return (sealed) => count(sealed.map(storedSize))
}
