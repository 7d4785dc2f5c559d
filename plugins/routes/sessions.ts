import { continueChat } from '../../src/adapters/continue-chat.js'
import type { Principal } from '../../src/base/principal.js'
import { notFound, Refusal } from '../../src/base/refusal.js'
import { invalidField } from '../../src/base/validation.js'
import { closeSession } from '../../src/calls/sessions.js'
import * as contract from '../../src/contract/sessions.js'
import { countRequest } from '../../src/identity/limiter.js'
import { admitService, isService } from '../../src/identity/service-login.js'
import { openSession, resumeSession } from '../../src/identity/sessions.js'
import { visitorTenant } from '../hooks/authenticate.js'
import { addressOf } from '../hooks/rate-limit.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

export function sessionRoutes(mount: Mount): void {
  const { gate } = mount

  /** Whose chat it is: the login's own, or that of the user whom a service names. */
  async function ownerOf(
    login: Principal | undefined,
    userId?: string
  ): Promise<{ user?: Principal; service?: string }> {
    if (userId === undefined) {
      if (login && isService(login)) throw invalidField('/userId', 'is required from a service')
      return { user: login }
    }
    if (!login)
      throw new Refusal('unauthenticated', `Naming a user needs a login with the role ${contract.SERVICE_ROLE}.`)
    return admitService(gate, login, userId)
  }

  serve(mount, contract, {
    openSession: async ({ principal, loginExpires, body, request }) => {
      if (body.anonymous && body.userId) throw invalidField('/userId', 'cannot go with `anonymous`')
      const { user, service } = await ownerOf(principal, body.userId)
      if (body.anonymous) {
        const visitor = { tenant: await visitorTenant(mount, request), address: addressOf(request) }
        const agent = await openSession(gate, visitor, body)
        return { ...gate.tokens.mint(agent), visitorToken: gate.tokens.mintForVisitor(agent) }
      }
      if (!user) throw new Refusal('unauthenticated', 'This needs a login, or `anonymous: true`.')
      return gate.tokens.mint(await openSession(gate, user, body, service), loginExpires)
    },
    renewToken: async ({ principal, loginExpires, id, body }) => {
      const { user } = await ownerOf(principal, body.userId)
      if (body.token === undefined) {
        if (!user) throw new Refusal('unauthenticated', 'This needs a login, or an anonymous chat session’s `token`.')
        return gate.tokens.mint(await resumeSession(gate, user, id), loginExpires)
      }
      const anonymous = gate.tokens.verify(body.token)
      if (anonymous.sessionId !== id) throw notFound('open chat session')
      await countRequest(gate, anonymous)
      return gate.tokens.mint(await continueChat(gate, anonymous, user), loginExpires)
    },
    closeSession: async ({ principal, id }) => {
      await closeSession(gate, principal, id)
      return { sessionId: id, status: 'closed' as const }
    }
  })
}
