import type { FastifyReply, FastifyRequest } from 'fastify'
import type { GateOptions } from '../src/app/options.js'
import type { Principal } from '../src/base/principal.js'
import type { Awaitable } from '../src/base/settings.js'

interface Expected {
  issuer?: string | string[]
  audience?: string | string[]
}

export type JwtOptions = (
  | ({ secret: string | Buffer } & Expected)
  | ({ publicKey: string | Buffer } & Expected)
  | ({ jwksUri: string } & Required<Expected>)
) & {
  /** The claim that `audience` is compared with, such as `client_id` or `azp`; `aud` by default. */
  audienceClaim?: string
  /** How far ahead a token's start time may be; 60 by default. Expiry gets no tolerance. */
  clockToleranceSeconds?: number
}

/** The payload of a verified JWT. */
export type Claims = Record<string, unknown> & { exp: number }

/**
 * Where each field of the principal is in a JWT: a claim's name, a dotted path such as `realm_access.roles`, or a
 * function of the claims.
 */
export type ClaimNames = Partial<Record<keyof Principal, string | ((claims: Claims) => unknown)>>

export type AuthOptions = GateOptions['auth'] & {
  /** The tenant whose site a visitor without a login is on. Its modes, handoffs and logs then apply. */
  anonymousTenant?: (request: FastifyRequest) => Awaitable<string | undefined>
  /** Headers that the confirmation page and the console send with each request, such as the host's CSRF token. */
  pageHeaders?: (request: FastifyRequest, reply: FastifyReply) => Awaitable<Record<string, string>>
} & (
    | { jwt: JwtOptions; claims?: ClaimNames; resolve?: never }
    | {
        /** The host's own login. `expiresAt`, if given, keeps agent tokens from outliving it. */
        resolve: (request: FastifyRequest) => Awaitable<(Principal & { expiresAt?: Date }) | null | undefined>
        jwt?: never
        claims?: never
      }
  )

export interface ToolgateOptions extends GateOptions {
  auth: AuthOptions
  prefix?: string
}
