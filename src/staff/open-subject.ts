import { addAccess, type NewAccess } from '../../db/queries/access-log.js'
import { listSalts } from '../../db/queries/actors.js'
import { type Chat, findChat } from '../../db/queries/chats.js'
import { type Principal, personIn } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'
import { invalidField } from '../base/validation.js'
import type { SubjectName, SubjectRequest } from '../contract/privacy.js'
import { type Access, toAccessRow } from '../dialog/access-log.js'
import type { Staff } from '../identity/access.js'
import { type Identity, identityOf } from '../identity/subject.js'
import type { StaffServices } from './services.js'
import { isKnown, noSuchPerson } from './similar-ids.js'

/** A user goes by their id in the host. A guest has none, and goes by the id of their chat. */
export type Name = { userId: string; sessionId?: undefined } | { sessionId: string; userId?: undefined }

/** The person whom a privacy request is about. */
export interface DataSubject extends Omit<Identity, 'principal'> {
  name: Name
  /** A guest has none. */
  principal?: Principal
}

export function nameIn({ userId, sessionId }: SubjectName): Name {
  if (userId !== undefined && sessionId !== undefined) throw invalidField('/sessionId', 'cannot be sent with `userId`')
  if (sessionId !== undefined) return { sessionId }
  if (userId !== undefined) return { userId }
  throw invalidField('/userId', 'is required, or else the `sessionId` of a guest’s chat')
}

/** Whoever has this name now. A chat in which somebody has logged in leads to that user. */
export async function findSubject(gate: StaffServices, tenant: string, name: Name): Promise<DataSubject | undefined> {
  const chat = name.sessionId === undefined ? undefined : await findChat(gate.db, tenant, name.sessionId)
  if (chat && chat.actor === chat.visitor) return guestOf(gate, chat)
  const actor = name.userId === undefined ? chat?.actor : await gate.people.find(personIn(tenant, name.userId))
  const user = actor && (await identityOf(gate, tenant, actor))
  return user ? { ...user, name: { userId: user.principal.userId } } : undefined
}

async function guestOf({ db, keys }: StaffServices, { id, actor, held }: Chat): Promise<DataSubject | undefined> {
  const [{ salt } = {}] = await listSalts(db, [actor])
  return salt ? { actor, held, vault: keys.vault(salt), name: { sessionId: id } } : undefined
}

/** Acting on the user instead would reach all of their other chats, which nobody has asked for. */
const notAGuest = (pseudonym: string): Refusal =>
  new Refusal(
    'denied',
    `Somebody has logged in to this chat, so it now belongs to a user, whose pseudonym is ${pseudonym}. Identify them, and ask again with their user id.`,
    { reason: 'not_a_guest' }
  )

/** Finds the person, and gives the row that the access log is to get. If it refuses, the log has that row already. */
export async function openSubject(
  gate: StaffServices,
  staff: Staff,
  access: Access['access'],
  request: SubjectRequest
): Promise<{ subject: DataSubject; row: NewAccess }> {
  const name = nameIn(request)
  const { userId, sessionId } = name
  const exists = userId === undefined || (await isKnown(gate, personIn(staff.tenant, userId)))
  const subject = exists ? await findSubject(gate, staff.tenant, name) : undefined
  const row = await toAccessRow(gate, staff, {
    access,
    reason: request.reason,
    found: !!subject,
    subject: subject?.actor,
    userId: subject?.name.userId,
    session: sessionId
  })
  if (!subject) {
    await addAccess(gate.db, row)
    throw userId === undefined ? notFound('chat') : await noSuchPerson(gate, personIn(staff.tenant, userId))
  }
  if (sessionId !== undefined && subject.principal) {
    await addAccess(gate.db, { ...row, outcome: 'not_a_guest' })
    throw notAGuest(subject.actor)
  }
  return { subject, row }
}
