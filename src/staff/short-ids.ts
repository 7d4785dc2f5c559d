import { listIdsEndingIn } from '../../db/queries/actors.js'
import { isWholeId } from '../../db/queries/conditions.js'
import { toIdEnd } from '../audit/filters.js'
import { invalidField } from '../base/validation.js'
import type { Storage } from '../state/storage.js'

interface ShownId {
  of: 'actions' | 'actors'
  /** Absent: in every tenant. */
  tenant: string | undefined
  /** A whole id, or its end as a table shows it. */
  shown: string
  /** The field that it came in. */
  path: string
}

/** Nothing if no id has that end. An end that several have is refused, since a step must not fall on the wrong one. */
export async function wholeId({ db }: Storage, { of, tenant, shown, path }: ShownId): Promise<string | undefined> {
  const end = toIdEnd(shown)
  if (isWholeId(end)) return end
  const [id, another] = await listIdsEndingIn(db, of, tenant, end, 2)
  if (another) throw invalidField(path, 'is the end of several ids: give more of it')
  return id
}
