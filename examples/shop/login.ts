import { randomBytes } from 'node:crypto'
import jwt from '@fastify/jwt'
import { type Static, Type } from '@sinclair/typebox'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import type { Account } from './accounts.js'

const HOUR = 3600
const LOOPBACK = new Set(['localhost', '127.0.0.1', '[::1]'])
const COOKIE = 'Path=/; HttpOnly; SameSite=Lax'

const Credentials = Type.Object({
  userId: Type.String(),
  /** As if the password had been typed an hour ago, so that a large refund asks for it again. */
  remembered: Type.Optional(Type.Boolean())
})

export type User = Account & { authTime: number }

export interface Login {
  /** A login token, good as the cookie or as a bearer token. */
  tokenFor: (userId: string, options?: { remembered?: boolean | undefined }) => string
  userOf: (request: FastifyRequest) => User | undefined
}

/** The shop's own login. It asks for no password, so it works only on a developer's machine. */
export async function demoLogin(app: FastifyInstance, accounts: Map<string, Account>): Promise<Login> {
  if (process.env.NODE_ENV === 'production') {
    throw new Error('The shop’s demo login asks for no password, so it refuses to start when NODE_ENV is production.')
  }
  await app.register(jwt, { secret: randomBytes(32).toString('hex'), sign: { expiresIn: '12h' } })

  // A web page can point its own domain at 127.0.0.1. The Host header gives that away.
  app.addHook('onRequest', async (request, reply) => {
    if (!LOOPBACK.has(request.hostname)) return reply.code(403).send({ message: 'Open the shop at localhost.' })
  })

  const tokenFor: Login['tokenFor'] = (userId, { remembered } = {}) =>
    app.jwt.sign({ sub: userId, auth_time: Math.floor(Date.now() / 1000) - (remembered ? HOUR : 0) })

  const userOf: Login['userOf'] = ({ headers }) => {
    const token = headers.authorization?.replace(/^Bearer /i, '') ?? headers.cookie?.match(/(?:^|; )shop=([^;]+)/)?.[1]
    if (!token) return undefined
    try {
      const claims = app.jwt.verify<{ sub: string; auth_time: number }>(token)
      const account = accounts.get(claims.sub)
      return account && { ...account, authTime: claims.auth_time }
    } catch {
      return undefined
    }
  }

  app.post<{ Body: Static<typeof Credentials> }>('/login', { schema: { body: Credentials } }, ({ body }, reply) => {
    if (!accounts.has(body.userId)) return reply.code(401).send({ message: 'There is no such account.' })
    const token = tokenFor(body.userId, body)
    return reply.header('set-cookie', `shop=${token}; ${COOKIE}`).send({ token })
  })
  app.delete('/login', (_request, reply) => reply.header('set-cookie', `shop=; Max-Age=0; ${COOKIE}`).send({}))

  return { tokenFor, userOf }
}
