import { createSigner } from 'fast-jwt'
import type { FastifyInstance } from 'fastify'
import { ensure } from '../../src/base/checks.js'
import type { Principal } from '../../src/base/principal.js'
import { SECOND } from '../../src/base/time.js'
import type { Action, ActionPage } from '../../src/contract/actions.js'
import type { Outcome } from '../../src/contract/outcome.js'
import type { Problem, Refused } from '../../src/contract/problem.js'
import type { SessionToken } from '../../src/contract/sessions.js'
import type { ActionRef, TestUser } from '../../src/testing/types.js'

export interface SigningOptions {
  /** The `auth.jwt.secret` of the app under test, or the private key of its `publicKey`. */
  secret: string | Buffer
  issuer?: string
  audience?: string
}

export type LogInOptions = { prefix?: string } & (
  | ({ as: Principal; headers?: never } & SigningOptions)
  /** What your own login sends, such as a cookie. Without any, a visitor. */
  | { headers?: Record<string, string>; as?: never }
)

type Headers = Record<string, string>
const bearer = (token: string): Headers => ({ authorization: `Bearer ${token}` })

/** A login JWT with the default claim names. It lasts an hour and, unless `authTime` is given, is fresh enough for step-up. */
export function loginToken(principal: Principal, { secret, issuer, audience }: SigningOptions): string {
  const now = Math.floor(Date.now() / SECOND)
  const { userId: sub, tenantId: tenant, roles, locale, authTime = now } = principal
  const claims = { sub, tenant, roles, locale, auth_time: authTime, exp: now + 3600, iss: issuer, aud: audience }
  return createSigner({ key: secret })(claims)
}

function idOf(action: ActionRef): string {
  const id = typeof action === 'string' ? action : (action as { actionId?: string }).actionId
  ensure(id, `This answer has no action: ${JSON.stringify(action)}`)
  return id
}

/** Somebody who uses the plugin's routes in `app`, through `inject`, so with no port. */
export function logIn(app: FastifyInstance, options: LogInOptions = {}): TestUser {
  const { prefix = '' } = options
  const login = options.as ? bearer(loginToken(options.as, options)) : options.headers

  const sender =
    (headers: Headers | undefined): TestUser['send'] =>
    async <Answer>(method: Parameters<TestUser['send']>[0], path: string, body?: unknown) => {
      const response = await app.inject({
        method,
        url: prefix + path,
        // As from the app's own pages, which a cookie login needs.
        headers: { 'sec-fetch-site': 'same-origin', 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body)
      })
      if (response.statusCode < 400) return response.json<Answer>()
      ensure(
        String(response.headers['content-type']).startsWith('application/problem+json'),
        `${method} ${prefix + path} got ${response.statusCode} from something other than the gate. Check \`prefix\`.`
      )
      const { type, title, ...problem } = response.json<Problem>()
      return { ...problem, status: 'refused' } as Refused
    }
  const send = sender(login)
  const action = async (of: ActionRef): Promise<Action | Refused> => send('GET', `/actions/${idOf(of)}`)
  const step = (verb: string, of: ActionRef, body?: object): Promise<Action | Refused> =>
    send('POST', `/actions/${idOf(of)}/${verb}`, body)

  const digestOf = async (of: ActionRef): Promise<string> => ((await action(of)) as Action).digest ?? 'unknown'

  /** An approver reads an action in their queue. One that has left it is tried all the same, for the gate's own answer. */
  async function digestInQueue(id: string, cursor = ''): Promise<string> {
    const page = await send<ActionPage>('GET', `/staff/approvals?limit=1000${cursor && `&cursor=${cursor}`}`)
    if (!('items' in page)) return 'unknown'
    const found = page.items.find(({ actionId }) => actionId === id)
    return found?.digest ?? (page.next ? digestInQueue(id, page.next) : 'unknown')
  }

  return {
    send,
    action,
    async openChat(request = {}) {
      const session = await send<SessionToken>('POST', '/sessions', request)
      ensure('token' in session, `The chat session was refused: ${JSON.stringify(session)}`)
      const { sessionId: id, token, visitorToken } = session
      return {
        id,
        token,
        ...(visitorToken && { visitor: logIn(app, { prefix, headers: bearer(visitorToken) }) }),
        call: (name, input, { key } = {}) =>
          sender({ ...bearer(token), ...(key && { 'idempotency-key': key }) })<Outcome>('POST', `/tools/${name}`, input)
      }
    },
    confirm: async (of, digest) => step('confirm', of, { digest: digest ?? (await digestOf(of)) }),
    async confirmAll(drafts) {
      const actions = await Promise.all(drafts.map(async (of) => ({ actionId: idOf(of), digest: await digestOf(of) })))
      return send('POST', '/actions/confirm', { actions })
    },
    decline: async (of) => step('decline', of),
    undo: async (of) => step('undo', of),
    approve: async (of) => step('approve', of, { digest: (of as Action).digest ?? (await digestInQueue(idOf(of))) }),
    reject: async (of) => step('reject', of)
  }
}
