import { explaining } from './checks.js'

/** Who is acting. It always comes from a credential, never from a tool's arguments. */
export interface Principal {
  userId: string
  tenantId?: string | undefined
  roles?: readonly string[] | undefined
  /** When they last logged in, in seconds since 1970, as in a JWT's `auth_time`. */
  authTime?: number | undefined
  locale?: string | undefined
  /** For the dialog log to redact. By default, from the login's `name`, `email` and `phone_number`. */
  contact?: Contact | undefined
  /** The host's own JSON, up to 1 KiB. Every callback gets it, and it is stored only encrypted. */
  data?: unknown
}

/** It travels in the agent token, which has to fit in a header. */
const MAX_DATA_BYTES = 1024

export type Contact = Partial<Record<'name' | 'email' | 'phone', string>>

/** From OpenID Connect's standard claims, or a host's own user. Nothing if it has none of them. */
export function contactOf(source: unknown): Contact | undefined {
  const text = (name: string): string | undefined => {
    const value = (source as Record<string, unknown> | null | undefined)?.[name]
    return typeof value === 'string' && value ? value.slice(0, 128) : undefined
  }
  const name = [
    ...new Set(['name', 'given_name', 'family_name'].flatMap((field) => text(field)?.split(' ') ?? []))
  ].join(' ')
  const fields = Object.entries({ name, email: text('email'), phone: text('phone') ?? text('phone_number') }).filter(
    ([, value]) => value
  )
  return fields.length > 0 ? Object.freeze(Object.fromEntries(fields)) : undefined
}

/** Tables hold '' for "no tenant", so that a tenant can be compared and indexed like any other value. */
export const tenantOf = (principal: { tenantId?: string | undefined } | undefined): string => principal?.tenantId ?? ''

export type Person = Pick<Principal, 'userId' | 'tenantId'>

export const personIn = (tenant: string, userId: string): Person => ({ userId, ...(tenant && { tenantId: tenant }) })

/** An id as text. Hosts' ids are often integers; anything else, such as null or an object, is no id at all. */
export function asId(value: unknown): string | undefined {
  if (typeof value === 'string') return value || undefined
  return Number.isSafeInteger(value) || typeof value === 'bigint' ? String(value) : undefined
}

export function canonicalLocale(tag: unknown): string | undefined {
  if (typeof tag !== 'string' || tag.length > 35) return undefined
  try {
    return Intl.getCanonicalLocales(tag.replaceAll('_', '-'))[0]
  } catch {
    return undefined
  }
}

const isTenant = (id: string | undefined): boolean =>
  id !== undefined && id.length <= 256 && !/[\p{Cc}\p{Cs}]/u.test(id)

/** JSON would silently turn these into something else: NaN into null, a Map or a promise into {}. */
function onlyJson(_key: string, value: unknown): unknown {
  const isPlain = ['[object Object]', '[object Array]'].includes(Object.prototype.toString.call(value))
  if (isPlain || value == null || Number.isFinite(value) || ['string', 'boolean'].includes(typeof value)) return value
  throw new TypeError('`data` must be a JSON value')
}

/** A frozen copy, because every callback of a chat gets the same one. */
function toData(given: unknown): unknown {
  const text = JSON.stringify(given, onlyJson)
  if (Buffer.byteLength(text) > MAX_DATA_BYTES) {
    throw new TypeError(`\`data\` must be at most ${MAX_DATA_BYTES} bytes of JSON`)
  }
  return JSON.parse(text, (_key, value: unknown) => Object.freeze(value))
}

/** Copies the known fields of a host's principal. Throws a TypeError that names the faulty one. */
export function toPrincipal(given: Partial<Record<keyof Principal, unknown>>): Principal {
  const userId = asId(given.userId)
  if (!userId || userId.length > 256) throw new TypeError('`userId` must be a string of 1 to 256 characters')
  const tenantId = asId(given.tenantId)
  if (given.tenantId != null && !isTenant(tenantId)) {
    throw new TypeError('`tenantId` must be absent or 1 to 256 printable characters')
  }
  // OAuth servers commonly send a space-separated string.
  const roles: unknown = typeof given.roles === 'string' ? given.roles.split(' ') : (given.roles ?? [])
  if (!Array.isArray(roles) || !roles.every((role) => typeof role === 'string')) {
    throw new TypeError('`roles` must be a list of strings')
  }
  const authTime = given.authTime ?? undefined
  if (authTime !== undefined && !(typeof authTime === 'number' && authTime < 1e11)) {
    throw new TypeError('`authTime` must be a number of seconds since 1970, not milliseconds')
  }
  const locale = canonicalLocale(given.locale)
  const contact = contactOf(given.contact ?? given)
  return Object.freeze({
    userId,
    ...(tenantId && { tenantId }),
    roles: Object.freeze([...roles]),
    ...(authTime !== undefined && { authTime }),
    ...(contact && { contact }),
    ...(locale && { locale }),
    ...(given.data !== undefined && { data: toData(given.data) })
  })
}

/** For what a host's own code passes in. */
export const principalFrom = (given: Principal): Principal =>
  explaining('the principal', () => toPrincipal(given ?? {}))
