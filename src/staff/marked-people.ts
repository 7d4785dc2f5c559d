import type { Page, PageRequest } from '../../db/paging.js'
import { listMarked } from '../../db/queries/actors.js'
import { findGuestChats } from '../../db/queries/subjects.js'
import { idOf } from '../../db/rows.js'
import { type Person, personIn } from '../base/principal.js'
import { recordWork } from '../dialog/access-log.js'
import type { Staff } from '../identity/access.js'
import { userIdsOf } from '../identity/subject.js'
import { findSubject, nameIn } from './open-subject.js'
import type { StaffServices } from './services.js'

export type PeopleFilter = PageRequest & { userId?: string; sessionId?: string; tenantId?: string }

const LISTS = {
  revoked: { access: 'list_revocations', reason: 'The list of revocations' },
  held: { access: 'list_holds', reason: 'The list of legal holds' }
} as const

/** Who is revoked, or under legal hold, and since when. It links pseudonyms to people, so the access log has it. */
export async function listPeople<Item>(
  gate: StaffServices,
  reader: Staff,
  mark: keyof typeof LISTS,
  { userId, sessionId, ...request }: PeopleFilter,
  toItem: (pseudonym: string, person: Person, since: number | null) => Item,
  /** For a mark that a guest can have too. */
  guestToItem?: (pseudonym: string, guest: { sessionId: string }, since: number | null) => Item
): Promise<Page<Item>> {
  const { tenant } = reader
  const isSearch = (userId ?? sessionId) !== undefined
  const only = isSearch ? (await findSubject(gate, tenant, nameIn({ userId, sessionId })))?.actor : undefined
  if (isSearch && !only) return { items: [] }
  const page = await listMarked(gate.db, { tenant, mark, only }, request)
  if (page.items.length > 0) await recordWork(gate, reader, LISTS[mark])
  const userIds = await userIdsOf(gate, page.items, idOf)
  const chats = guestToItem && (await findGuestChats(gate.db, page.items.map(idOf)))
  const items = page.items.flatMap((row) => {
    const [known, chat] = [userIds(row), chats?.get(row.id)]
    if (known !== undefined) return toItem(row.id, personIn(tenant, known), row[mark])
    return chat && guestToItem ? guestToItem(row.id, { sessionId: chat }, row[mark]) : []
  })
  return { ...page, items }
}
