import { type Page, readPage } from '../../db/paging.js'
import { type ChatSearch, searchChats } from '../../db/queries/chat-search.js'
import { type Chat, countActions, listTagged } from '../../db/queries/chats.js'
import { countTurns } from '../../db/queries/turns.js'
import { idOf } from '../../db/rows.js'
import { dialogCutoff } from '../audit/cutoffs.js'
import { personIn } from '../base/principal.js'
import { forbidden } from '../base/refusal.js'
import { iso, parseTime } from '../base/time.js'
import { invalidField } from '../base/validation.js'
import { CLAIMS, type SessionSearch, type SessionSummary } from '../contract/dialog.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Staff } from '../identity/access.js'
import { recordAccess } from './access-log.js'
import { peopleNamedIn } from './named-people.js'
import { scrubberFor } from './redaction.js'
import type { DialogServices } from './services.js'
import { memoriesOf } from './stored-memory.js'
import { rewriteLabel, rewritePromptHash, type TagKind, tagOf, tagOwners } from './stored-turn.js'
import { isSupport, qualityCutoff } from './timeline.js'

export const importedKey = (keys: Keyring, tenant: string, id: string): string => keys.hash('imported', tenant, id)
export const startOf = ({ created, earliest }: Chat): number => Math.min(created, earliest ?? created)

const tagsFor = (keys: Keyring, tenant: string, kind: TagKind, value: string): string[] =>
  tagOwners(tenant).map((owner) => tagOf(keys, owner, kind, value))

async function summarize(gate: DialogServices, staff: Staff, chats: Chat[], cutoff: number): Promise<SessionSummary[]> {
  const isPartlyExpired = ({ earliest }: Chat): boolean => earliest !== null && earliest < cutoff
  const partlyExpired = chats.filter(isPartlyExpired).map((chat) => ({ ...chat, held: chat.held && isSupport(staff) }))
  const marked = CLAIMS.map((claim) =>
    listTagged(gate.db, chats.map(idOf), tagsFor(gate.keys, staff.tenant, 'claim', claim), cutoff)
  )
  const [withClaim, actions, turnsLeft] = await Promise.all([
    Promise.all(marked),
    countActions(gate.db, chats.map(idOf)),
    partlyExpired.length > 0 ? countTurns(gate.db, partlyExpired, cutoff) : undefined
  ])
  return chats.map((chat) => ({
    sessionId: chat.id,
    startedAt: iso(startOf(chat)),
    locale: chat.locale,
    turns: (isPartlyExpired(chat) ? turnsLeft?.get(chat.id) : chat.turns) ?? 0,
    actions: actions.get(chat.id) ?? 0,
    claims: CLAIMS.filter((_, index) => withClaim[index]?.has(chat.id)),
    halted: chat.state.halted === true,
    closed: chat.state.closed === true,
    ...(isSupport(staff) && chat.actor !== chat.visitor && { pseudonym: chat.actor })
  }))
}

/** A label that was logged before a login can hold the user's id, and must not lead quality to their chats. */
async function actorsNamedBy(gate: DialogServices, tenant: string, request: SessionSearch): Promise<string[]> {
  const labels = [request.docId, request.promptHash, request.model].join('\n').trim()
  const named = labels ? await peopleNamedIn(gate, tenant, labels) : []
  return named.filter(({ userId }) => scrubberFor(gate, [], userId).namesUser(labels)).map(({ actor }) => actor)
}

/** A chat keeps the tag of a label until its turns are rewritten, even if it has since shown the label to name somebody. */
async function stillLabelled(
  gate: DialogServices,
  { docId, promptHash }: SessionSearch,
  chats: Chat[]
): Promise<Chat[]> {
  if (docId === undefined && promptHash === undefined) return chats
  const memories = await memoriesOf(gate, chats.map(idOf))
  return chats.filter(({ id }) => {
    const memory = memories.get(id)
    if (!memory) return false
    if (docId !== undefined && rewriteLabel(gate, memory, docId) !== docId) return false
    return promptHash === undefined || rewritePromptHash(gate, memory, promptHash) === promptHash
  })
}

/** Fills a page with the chats that `select` lets through. */
async function searchAmong(
  gate: DialogServices,
  search: ChatSearch,
  select: (chats: Chat[]) => Promise<Chat[]>,
  limit: number
): Promise<Chat[]> {
  const chats = await searchChats(gate.db, search, limit)
  const shown = await select(chats)
  if (chats.length < limit || shown.length === chats.length) return shown
  const rest = await searchAmong(gate, { ...search, cursor: chats.at(-1)?.id }, select, limit)
  return [...shown, ...rest].slice(0, limit)
}

export async function searchSessions(
  gate: DialogServices,
  staff: Staff,
  request: SessionSearch
): Promise<Page<SessionSummary>> {
  const { tenant } = staff
  const { userId, importedId, reason, cursor } = request
  if ((userId ?? importedId) !== undefined && !isSupport(staff)) {
    throw forbidden('role', 'Searching by `userId` or `importedId` needs the role toolgate:support.')
  }
  const [from, to] = [request.from, request.to].map((time) => (time === undefined ? undefined : parseTime(time)))
  if (from !== undefined && to !== undefined && to <= from)
    throw invalidField('/to', 'must be after `from`; it is exclusive')
  const actor = userId === undefined ? undefined : await gate.people.find(personIn(tenant, userId))

  const tags = (['claim', 'docId', 'promptHash', 'model'] as const).flatMap((kind) => {
    const value = request[kind]
    return value === undefined ? [] : [tagsFor(gate.keys, tenant, kind, value)]
  })
  const imported = importedId && importedKey(gate.keys, tenant, importedId)
  const since = qualityCutoff(gate, staff)
  const start = since === undefined ? from : Math.max(since, from ?? 0)
  const search = { tenant, actor, imported, tags, from: start, to, cursor, cutoff: since ?? dialogCutoff(gate) }
  const hidden = isSupport(staff) ? [] : await actorsNamedBy(gate, tenant, request)
  const select = (chats: Chat[]): Promise<Chat[]> =>
    stillLabelled(
      gate,
      request,
      chats.filter((chat) => !hidden.includes(chat.actor))
    )
  const isHopeless = (userId !== undefined && !actor) || (to !== undefined && to <= (since ?? 0))
  const page = isHopeless
    ? { items: [] }
    : await readPage<Chat>(request, 'id', (limit) => searchAmong(gate, search, select, limit))
  const found = !!actor || page.items.length > 0
  await recordAccess(gate, staff, { access: 'search', reason, found, subject: actor, userId })
  return { ...page, items: await summarize(gate, staff, page.items, search.cutoff) }
}
