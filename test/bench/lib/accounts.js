// The trivial application behind every contender. It lives in memory, so that only the gate's own cost is measured.
import { Type } from '@sinclair/typebox'

export const JWT_SECRET = 'a login secret for benchmarks only, never for use'
export const BALANCE_CENTS = 12_500

const closed = { additionalProperties: false }
const accountId = Type.String({ maxLength: 40 })
export const AccountId = Type.Object({ accountId }, closed)
export const Balance = Type.Object({ accountId, balanceCents: Type.Integer() }, closed)
export const Note = Type.Object({ accountId, note: Type.String({ maxLength: 80 }) }, closed)

/** How many writes have run in this process. */
export let effects = 0

/** `account-7` belongs to `user-7`. */
export const findAccount = (id) => ({ id, ownerId: id.replace('account-', 'user-') })

export const readBalance = (account) => ({ accountId: account.id, balanceCents: BALANCE_CENTS })

export const previewNote = (input) => ({
  title: `Add a note to ${input.accountId}`,
  details: [{ label: 'Note', value: input.note }]
})

export function addNote(input) {
  effects++
  return { accountId: input.accountId, note: input.note }
}
