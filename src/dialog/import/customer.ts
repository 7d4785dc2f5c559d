import { isRecord } from '../../base/checks.js'
import { asId } from '../../base/principal.js'
import type { KnownValue } from '../../redact/index.js'
import { typeOfKey } from '../../redact/keys.js'
import { isShortNumber } from '../user-id.js'
import { type FieldMap, type Fields, toSnakeCase } from './fields.js'

/** What a file says about whose a chat is. */
export interface Customer {
  /** Their id in the team's own app, as the file has it. */
  id?: unknown
  /** The bare `id` of a `user`, who may be somebody else. It counts only where nothing gives `id`. */
  guess?: unknown
  /** The object describes somebody who may be the customer. */
  isNamed?: boolean
  known: KnownValue[]
}

/** An object that may describe the customer, under the name that says who it is. */
type Person = [who: string, values: Map<string, unknown>]

/** A person as an object, or one of their fields, such as `customer_email`. */
const PERSON = /^(customer|end_user|contact|visitor|requester|lead|user|sender|author|from)(?:_(.+))?$/
/** On a message these are whoever wrote it. Crisp has its operators under `user`. */
const WRITER = /^(?:user|sender|author|from)$/
/** As text, these are a name or an id. `sender` and its like are then a role. */
const NAMED = /^(?:customer|end_user|visitor|requester|user)$/
const CHAT = /^(?:conversation|chat|session|ticket)$/
const HOLDER = /^(?:meta|metadata|context|source|contacts)$/
const UNOWNED_DETAIL = /^(?:email|phone|phone_number|nickname)$/
const STAFF = /(?:^|_)(?:admin|administrator|agent|operator|staff|team|teammate|support|bot|ai|assistant|system)$/
const APP_IDS = ['identifier', 'external_id', 'user_id', 'customer_id']
const DETAILS = /^(?:name|address|profile|traits)$|attributes$/
const MAX_DEPTH = 3
const MAX_VALUES = 32

const entriesOf = (object: object): [string, unknown][] =>
  Object.entries(object).map(([name, value]) => [toSnakeCase(name), value])

function isStaff([who, values]: Person): boolean {
  if (who === 'customer' || who === 'end_user') return false
  return [...values].some(([name, value]) =>
    name === 'type' || name === 'role'
      ? typeof value === 'string' && STAFF.test(toSnakeCase(value))
      : value === true && STAFF.test(name)
  )
}

/** The people who may be the customer. */
function* peopleIn(object: object, byCustomer: boolean, depth = 0): Generator<Person> {
  if (depth > MAX_DEPTH) return
  const flat = new Map<string, Map<string, unknown>>()
  for (const [name, value] of entriesOf(object)) {
    const [, who = '', field] = PERSON.exec(name) ?? []
    const mayBeCustomer = byCustomer || (who !== '' && !WRITER.test(who))
    if (Array.isArray(value)) {
      // Of several contacts, none is known to be the one whose chat it is.
      const only: unknown = name === 'contacts' && value.length === 1 && value[0]
      if (isRecord(only)) yield ['contact', new Map(entriesOf(only))]
    } else if (isRecord(value)) {
      if (CHAT.test(name) || HOLDER.test(name)) yield* peopleIn(value, byCustomer || CHAT.test(name), depth + 1)
      else if (who && mayBeCustomer && /^(?:info|data|details|profile)?$/.test(field ?? ''))
        yield [who, new Map(entriesOf(value))]
    } else {
      const detail = field ?? (NAMED.test(name) ? 'name' : UNOWNED_DETAIL.test(name) && name)
      // `user_name` goes with `user_id`, which is the customer's on any message.
      if (detail && (mayBeCustomer || (who === 'user' && field)))
        flat.set(who, (flat.get(who) ?? new Map<string, unknown>()).set(detail, value))
    }
  }
  yield* flat
}

/** A helpdesk's own `id` is not one: the app may have given the same number to somebody else. */
function appIdOf([who, values]: Person): unknown {
  const isOwn = /^(?:user|customer|end_user)$/.test(who) && !APP_IDS.some((name) => values.has(name))
  return (isOwn ? ['id'] : APP_IDS)
    .map((name) => values.get(name))
    .find((id) => typeof id === 'number' || (typeof id === 'string' && id !== ''))
}

const isGuess = ([who, values]: Person): boolean => who === 'user' && !APP_IDS.some((name) => values.has(name))

/** Beside a `contact` or the like, with an id and a name, a `user` may well be the agent. */
function userIdOf(people: Person[]): Pick<Customer, 'id' | 'guess'> {
  const certain = people.filter(([who]) => who && !WRITER.test(who))
  const isSettled = certain.some(([, values]) => values.has('id') && values.has('name'))
  const person = [...certain, ...(isSettled ? [] : people)].find((one) => appIdOf(one) !== undefined)
  return person ? { [isGuess(person) ? 'guess' : 'id']: appIdOf(person) } : {}
}

function toKnown(name: string, given: unknown): KnownValue[] {
  const value = asId(given)
  if (!value || value.length > 256 || isShortNumber(value)) return []
  if (name === 'id' || APP_IDS.includes(name)) return [{ value, type: 'USER_ID' }]
  if (/^(?:(?:display_|nick)?name|first|last|given|family)$/.test(name)) return [{ value, type: 'PERSON' }]
  const type = /(?:^|_)e?_?mail(?:_address)?$/.test(name) ? 'EMAIL' : typeOfKey(name)
  return type && type !== 'SECRET' ? [{ value, type }] : []
}

const knownOf = ([, values]: Person): KnownValue[] =>
  [...values].flatMap(([name, value]) =>
    isRecord(value) && DETAILS.test(name)
      ? entriesOf(value).flatMap(([detail, inner]) => toKnown(detail, inner))
      : toKnown(name, value)
  )

/** The customer that a chat or a message names. `byCustomer` is false for a message that somebody else wrote. */
export function findCustomer(object: object, fields: Fields, byCustomer: boolean, map: FieldMap = {}): Customer {
  const people: Person[] = isRecord(fields.customer)
    ? [['customer', new Map(entriesOf(fields.customer))]]
    : [...peopleIn(object, byCustomer)].filter((person) => !isStaff(person))
  return {
    // Whoever says where the user id is has ruled out the other places.
    ...(!map.user_id && userIdOf(people)),
    isNamed: people.length > 0,
    known: people.flatMap(knownOf).slice(0, MAX_VALUES)
  }
}
