import { findUnseen } from '../../db/queries/subjects.js'
import type { ActionServices } from '../actions/services.js'
import type { Person } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'

/** Having been revoked does not make somebody known: the id may be a slip. @internal */
export async function isKnown(gate: ActionServices, person: Person): Promise<boolean> {
  const actor = await gate.people.find(person)
  return actor !== undefined && !(await findUnseen(gate.db, [actor])).has(actor)
}

/** Known ids that differ only in case or spaces. Ids are stored as keyed hashes, so only the usual spellings are tried. @internal */
export async function similarIds(gate: ActionServices, person: Person): Promise<string[]> {
  const trimmed = person.userId.trim()
  const lower = trimmed.toLowerCase()
  const spellings = new Set([trimmed, lower, trimmed.toUpperCase(), lower.charAt(0).toUpperCase() + lower.slice(1)])
  spellings.delete(person.userId)
  const similar: string[] = []
  for (const userId of spellings) if (await isKnown(gate, { ...person, userId })) similar.push(userId)
  return similar
}

/** @internal */
export async function noSuchPerson(gate: ActionServices, person: Person): Promise<Refusal> {
  const [similar] = await similarIds(gate, person)
  const refusal = notFound('person')
  return similar ? new Refusal('not_found', `${refusal.message} Did you mean ${JSON.stringify(similar)}?`) : refusal
}
