import type { TObject, TSchema } from '@sinclair/typebox'
import type { Role } from './common.js'
import type { ProblemCode } from './problem.js'

/** Whose credential a route takes. `visitor` is a user or nobody; a list means staff with one of those roles. */
export type Audience = 'agent' | 'user' | 'agent-or-user' | 'visitor' | readonly Role[]

/** One HTTP operation. The routes, their validation and the OpenAPI document all come from these. */
export interface Endpoint {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE'
  /** Its only parameter can be `:id`. */
  path: string
  who: Audience
  /** It also takes an anonymous chat's visitor token, in place of a login. */
  guests?: true
  /** A service's login may use it for a user. */
  services?: true
  tag: string
  summary: string
  description?: string
  query?: TObject
  body?: TSchema
  /** Its handler validates `body` itself. */
  checksBody?: true
  /** Bytes; 64 KiB by default. */
  bodyLimit?: number
  takesIdempotencyKey?: boolean
  /** Each tool call in it counts toward the rate limit, so the request itself counts only if it is refused. */
  countsCalls?: boolean
  /** By status. The first is the usual answer. */
  responses: Record<number, TSchema>
  /** The answer's media types, if it is not JSON. */
  produces?: readonly string[]
  /** Beyond those that any route can answer. */
  refusals?: readonly ProblemCode[]
  /** Further fields of the OpenAPI operation. */
  extensions?: Record<`x-${string}`, unknown>
}

export type Operation = Endpoint & { id: string }

type Value<S> = S extends { static: infer T } ? T : undefined
export type Part<E extends Endpoint, K extends 'query' | 'body'> = Value<E[K]>
export type Answer<E extends Endpoint> = Value<E['responses'][keyof E['responses']]>

export const endpoint = <const E extends Endpoint>(definition: E): E => definition

/** The endpoints that a module of the contract exports, each under the name of its export. */
export const operationsOf = (module: object): Operation[] =>
  Object.entries(module).flatMap(([id, value]) => (value.who ? [{ id, ...value }] : []))
