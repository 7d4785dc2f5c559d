import type { Page, PageRequest } from '../../db/paging.js'
import { listMarked } from '../../db/queries/actors.js'
import { idOf } from '../../db/rows.js'
import { type Person, personIn } from '../base/principal.js'
import { recordWork } from '../dialog/access-log.js'
import type { Staff } from '../identity/access.js'
import { userIdsOf } from '../identity/subject.js'
import type { StaffServices } from './services.js'

export type PeopleFilter = PageRequest & { userId?: string; tenantId?: string }

const LISTS = {
  revoked: { access: 'list_revocations', reason: 'The list of revocations' },
  held: { access: 'list_holds', reason: 'The list of legal holds' }
} as const

/** Who is revoked, or under legal hold, and since when. It links pseudonyms to people, so the access log has it. */
export async function listPeople<Item>(
  gate: StaffServices,
  reader: Staff,
  mark: keyof typeof LISTS,
  { userId, ...request }: PeopleFilter,
  toItem: (pseudonym: string, person: Person, since: number | null) => Item
): Promise<Page<Item>> {
  const { tenant } = reader
  const only = userId === undefined ? undefined : await gate.people.find(personIn(tenant, userId))
  if (userId !== undefined && !only) return { items: [] }
  const page = await listMarked(gate.db, { tenant, mark, only }, request)
  if (page.items.length > 0) await recordWork(gate, reader, LISTS[mark])
  const userIds = await userIdsOf(gate, page.items, idOf)
  const items = page.items.flatMap((row) => {
    const known = userIds(row)
    return known === undefined ? [] : toItem(row.id, personIn(tenant, known), row[mark])
  })
  return { ...page, items }
}
