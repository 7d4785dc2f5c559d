// The three flows, the same for every contender. Each is `(connection, user)` and checks every answer.
import { randomUUID } from 'node:crypto'
import { BALANCE_CENTS } from './accounts.js'
import { expectAnswer } from './connection.js'

let notes = 0
/** Distinct every time: the same write twice would count as a duplicate. */
export const newNote = (user) => ({ accountId: user.accountId, note: `Note ${++notes}` })

const echoes = (input) => (body) =>
  body.status === 'succeeded' && body.output.accountId === input.accountId && body.output.note === input.note

export async function read(connection, { token, accountId }) {
  expectAnswer(
    await connection.request('POST', '/tools/getBalance', { token, body: { accountId } }),
    200,
    ({ status, output }) =>
      status === 'succeeded' && output.accountId === accountId && output.balanceCents === BALANCE_CENTS
  )
}

export async function write(connection, user, input = newNote(user), key = randomUUID()) {
  const request = { token: user.token, headers: { 'idempotency-key': key }, body: input }
  expectAnswer(await connection.request('POST', '/tools/addNote', request), 200, echoes(input))
}

/** The agent proposes, then the user's browser reads the stored draft for its digest. */
export async function propose(connection, user, input) {
  const { actionId } = expectAnswer(
    await connection.request('POST', '/tools/addConfirmedNote', { token: user.token, body: input }),
    202,
    (body) => body.status === 'needs_confirmation'
  )
  const { digest } = expectAnswer(
    await connection.request('GET', `/actions/${actionId}`, { token: user.login }),
    200,
    (body) => body.status === 'needs_confirmation' && body.preview.details[0].value === input.note
  )
  return { actionId, digest }
}

export const confirm = (connection, user, { actionId, digest }) =>
  connection.request('POST', `/actions/${actionId}/confirm`, { token: user.login, body: { digest } })

async function confirmed(connection, user) {
  const input = newNote(user)
  expectAnswer(await confirm(connection, user, await propose(connection, user, input)), 200, echoes(input))
}

/** `effects` is how many writes one flow must cause. */
export const FLOWS = {
  read: { label: 'Personal read', run: read, effects: 0 },
  write: { label: 'Write with an idempotency key', run: write, effects: 1 },
  confirmed: { label: 'Propose and confirm', run: confirmed, effects: 1 }
}
