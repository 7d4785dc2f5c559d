import { createCache } from '../base/cache.js'
import { type Principal, toPrincipal } from '../base/principal.js'
import { Refusal } from '../base/refusal.js'
import { DAY, iso, MINUTE, SECOND } from '../base/time.js'
import type { SessionToken } from '../contract/sessions.js'
import type { Storage } from '../state/storage.js'

/** The caller of a tool: one chat session. It is complete without the database, so public tools outlive an outage. */
export interface Agent {
  sessionId: string
  /** The pseudonym of its user, or of the anonymous chat. */
  actor: string
  /** The pseudonym that the chat had before its guest logged in. */
  formerGuest?: string | undefined
  tenant: string
  principal: Principal | undefined
  /** An anonymous chat's IP address, if it is known. */
  address?: string | undefined
  locale: string
  /** The allowlist, if it was narrowed. */
  tools: ReadonlySet<string> | undefined
}

/** Whoever holds an anonymous chat's visitor token: its person, where the agent token is its model. */
export type Guest = Agent & { isGuest: true }

interface Claims {
  sub: string
  exp: number
  tools?: string[]
  /** Encrypted, so that a token shows nobody's id. */
  ctx: string
}

const LIFETIME_MS = 15 * MINUTE
export const AGENT_TOKEN_HEADER = { alg: 'HS256', typ: 'toolgate+jwt' } as const
const PREFIX = `${Buffer.from(JSON.stringify(AGENT_TOKEN_HEADER)).toString('base64url')}.`
const SALT = 'agent token'
/** Sealed under a key of its own, so that an agent token can never pass for one. */
const VISITOR = { salt: 'visitor token', prefix: 'visitor.', lifetimeMs: DAY }

export const looksLikeAgentToken = (token: string | undefined): token is string => token?.startsWith(PREFIX) === true

export const looksLikeVisitorToken = (token: string | undefined): token is string =>
  token?.startsWith(VISITOR.prefix) === true

/** Checks everything but the expiry, which goes by the database's clock. */
export interface Jwt {
  sign(claims: object): string
  verify(token: string): object
}

interface Verified {
  agent: Agent
  expires: number
}

export class AgentTokens {
  readonly #verified = createCache<Verified>()

  constructor(
    private readonly storage: Storage,
    private readonly jwt: Jwt
  ) {}

  /** `notAfter` is when the login behind it ends. */
  mint(agent: Agent, notAfter = Number.POSITIVE_INFINITY): SessionToken {
    return this.#sign(agent, SALT, Math.min(this.storage.now() + LIFETIME_MS, notAfter))
  }

  /** Only for whoever has just opened the chat. */
  mintForVisitor(agent: Agent): string {
    return VISITOR.prefix + this.#sign(agent, VISITOR.salt, this.storage.now() + VISITOR.lifetimeMs).token
  }

  verify(token: string | undefined): Agent {
    if (!looksLikeAgentToken(token)) {
      throw new Refusal('unauthenticated', 'This needs an agent token as the bearer token. POST /sessions gives one.')
    }
    let verified = this.#verified.get(token)
    if (!verified) this.#verified.set(token, (verified = this.#read(token, SALT, 'agent')))
    return this.#unexpired(verified, 'The agent token has expired. POST /sessions/:id/token renews it.')
  }

  verifyVisitor(token: string): Guest {
    const verified = this.#read(String(token).slice(VISITOR.prefix.length), VISITOR.salt, 'visitor')
    return { ...this.#unexpired(verified, 'The visitor token has expired.'), isGuest: true }
  }

  #sign({ sessionId, tools, ...rest }: Agent, salt: string, until: number): SessionToken {
    const exp = Math.floor(until / SECOND)
    const ctx = this.storage.keys.vault(salt).seal(rest, sessionId)
    const token = this.jwt.sign({ sub: sessionId, exp, ctx, ...(tools && { tools: [...tools] }) })
    return { sessionId, token, expiresAt: iso(exp * SECOND) }
  }

  #read(token: string, salt: string, kind: string): Verified {
    try {
      const { sub: sessionId, exp, tools, ctx } = this.jwt.verify(token) as Claims
      const { principal, ...rest } = this.storage.keys.vault(salt).open<Agent>(ctx, sessionId)
      const agent = {
        ...rest,
        sessionId,
        principal: principal && toPrincipal(principal),
        tools: tools && new Set(tools)
      }
      return { agent, expires: exp * SECOND }
    } catch {
      throw new Refusal('unauthenticated', `The ${kind} token is not valid here.`)
    }
  }

  #unexpired({ agent, expires }: Verified, detail: string): Agent {
    if (this.storage.now() < expires) return agent
    throw new Refusal('token_expired', detail).audited({
      actor: agent.actor,
      session: agent.sessionId,
      tenant: agent.tenant
    })
  }
}
