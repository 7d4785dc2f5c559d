import type { ActionServices } from '../actions/services.js'
import type { Person } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'

/** Known ids that differ only in case or spaces. Ids are stored as keyed hashes, so only the usual spellings are tried. @internal */
export async function similarIds(gate: ActionServices, person: Person): Promise<string[]> {
  const trimmed = person.userId.trim()
  const lower = trimmed.toLowerCase()
  const spellings = new Set([trimmed, lower, trimmed.toUpperCase(), lower.charAt(0).toUpperCase() + lower.slice(1)])
  spellings.delete(person.userId)
  const similar: string[] = []
  for (const userId of spellings) if (await gate.people.find({ ...person, userId })) similar.push(userId)
  return similar
}

/** @internal */
export async function noSuchPerson(gate: ActionServices, person: Person): Promise<Refusal> {
  const [similar] = await similarIds(gate, person)
  const refusal = notFound('person')
  return similar ? new Refusal('not_found', `${refusal.message} Did you mean ${JSON.stringify(similar)}?`) : refusal
}
