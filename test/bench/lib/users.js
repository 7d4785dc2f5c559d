import { createSigner } from 'fast-jwt'
import { JWT_SECRET } from './accounts.js'
import { expectAnswer } from './connection.js'
import { closedLoop } from './load.js'

const signLogin = createSigner({ key: JWT_SECRET, expiresIn: '12h' })

/** Logs `count` users in and opens a chat session for each. A user is `{ accountId, login, token, sessionId }`. */
export async function signIn(origin, count) {
  const users = []
  let next = 0
  async function flow(connection) {
    const n = next++
    const login = signLogin({ sub: `user-${n}` })
    const answer = await connection.request('POST', '/sessions', { token: login, body: {} })
    const { token, sessionId } = expectAnswer(answer, 201)
    users[n] = { accountId: `account-${n}`, login, token, sessionId }
  }
  await closedLoop({ origin, connections: 16, count, flow })
  return users
}

/**
 * Turns `run(connection, user)` into a flow that takes the users in turn, and never one who is still in a flow.
 * `users` is the queue itself, so that short rounds reach every user instead of the first few again.
 */
export function inTurn(users, run) {
  return async (connection) => {
    const user = users.shift()
    if (!user) throw new Error('Every user is busy: use more users than connections')
    try {
      await run(connection, user)
    } finally {
      users.push(user)
    }
  }
}
