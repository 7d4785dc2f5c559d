// The Fastify application that every contender but the plugin sits behind: the same routes, answers and JWT checks.
import { createHash, randomUUID } from 'node:crypto'
import { Type } from '@sinclair/typebox'
import { createSigner, createVerifier } from 'fast-jwt'
import Fastify from 'fastify'
import { AccountId, findAccount, JWT_SECRET, Note, previewNote } from './accounts.js'

/** Database connections for each peer. */
export const POOL_SIZE = 10

const sign = createSigner({ key: JWT_SECRET, expiresIn: '15m' })
const verify = createVerifier({ key: JWT_SECRET, algorithms: ['HS256'], requiredClaims: ['sub', 'exp'], cache: 10_000 })

export const refusal = (statusCode, message) => Object.assign(new Error(message), { statusCode })

/** The ownership check. */
export function ownAccount(userId, input) {
  const account = findAccount(input.accountId)
  if (account.ownerId !== userId) throw refusal(404, 'not_found')
  return account
}

export const digestOf = (userId, input) =>
  createHash('sha256')
    .update(JSON.stringify([userId, input]))
    .digest('base64url')

export function newDraft(userId, input) {
  ownAccount(userId, input)
  return { id: randomUUID(), userId, input, preview: previewNote(input), digest: digestOf(userId, input) }
}

/** A stored draft, if it is this user's and, when a digest is given, the one that they saw. */
export function ownDraft(draft, userId, digest) {
  if (draft?.userId !== userId) throw refusal(404, 'not_found')
  if (digest !== undefined && digest !== draft.digest) throw refusal(409, 'digest_mismatch')
  return draft
}

/** The stored result of an action that somebody else claimed first. */
export function knownOutput(action) {
  if (action.status !== 'succeeded') throw refusal(409, 'in_progress')
  return action.output
}

/**
 * A peer is `read(userId, input)`, `write(userId, input, key)` and `confirm(userId, id, digest)`, which resolve to the
 * tool's output; `propose(draft)`, which stores a draft; and `find(id)`, which loads one with its `status`.
 */
export function peerApp(peer) {
  const app = Fastify()
  const succeeded = (output) => ({ status: 'succeeded', output })
  const withBody = (body) => ({ schema: { body } })

  app.decorateRequest('userId', '')
  app.addHook('onRequest', (request, _reply, done) => {
    try {
      request.userId = verify(request.headers.authorization.slice('Bearer '.length)).sub
    } catch {
      return done(refusal(401, 'unauthenticated'))
    }
    done()
  })

  app.post('/sessions', ({ userId }, reply) => {
    const sessionId = randomUUID()
    reply.code(201).send({ sessionId, token: sign({ sub: userId, sid: sessionId }) })
  })
  app.post('/tools/getBalance', withBody(AccountId), async ({ userId, body }) =>
    succeeded(await peer.read(userId, body))
  )
  app.post('/tools/addNote', withBody(Note), async ({ userId, body, headers }) =>
    succeeded(await peer.write(userId, body, headers['idempotency-key']))
  )
  app.post('/tools/addConfirmedNote', withBody(Note), async ({ userId, body }, reply) => {
    const draft = newDraft(userId, body)
    await peer.propose(draft)
    reply.code(202)
    return { status: 'needs_confirmation', actionId: draft.id, preview: draft.preview }
  })
  app.get('/actions/:id', async ({ userId, params }) => {
    const { status, input, preview, digest } = ownDraft(await peer.find(params.id), userId)
    return { actionId: params.id, status, input, preview, digest }
  })
  app.post('/actions/:id/confirm', withBody(Type.Object({ digest: Type.String() })), async ({ userId, params, body }) =>
    succeeded(await peer.confirm(userId, params.id, body.digest))
  )
  return app
}
