import { findLinked } from '../../db/queries/actors.js'
import { lookupOf } from '../identity/people.js'
import type { Storage } from '../state/storage.js'

/** A UUID has five, and a mail address seldom more. */
const MAX_PARTS = 8

/** Whatever in a text could be a user id: each run of words, since an id may hold punctuation or spaces. */
function candidatesIn(text: string): Set<string> {
  const words = [...text.matchAll(/[\p{L}\p{M}\p{N}]+/gu)]
  const runs = words.flatMap((first, index) =>
    words.slice(index, index + MAX_PARTS).map((last) => text.slice(first.index, last.index + last[0].length))
  )
  const asTyped = [...runs, ...text.split(/\s+/), ...(text.match(/\d+/g) ?? [])]
  return new Set(asTyped.flatMap((run) => [run, run.toLowerCase(), run.toUpperCase()]))
}

/** The people of a tenant whose user id occurs in a short text. */
export async function peopleNamedIn(
  { db, keys }: Storage,
  tenant: string,
  text: string
): Promise<{ actor: string; userId: string }[]> {
  const ids = new Map([...candidatesIn(text)].map((userId) => [lookupOf(keys, tenant, userId), userId]))
  const linked = await findLinked(db, ids.keys())
  return linked.map(({ actor, lookup }) => ({ actor, userId: ids.get(lookup) as string }))
}
