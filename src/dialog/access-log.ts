import type { Page } from '../../db/paging.js'
import { type AccessRow, addAccess, listAccess, type NewAccess, UNCHANGED } from '../../db/queries/access-log.js'
import { listChatsOf } from '../../db/queries/chat-memories.js'
import { type Logs, servedPeriod } from '../audit/cutoffs.js'
import { toIdEnd } from '../audit/filters.js'
import { personIn } from '../base/principal.js'
import { present } from '../base/refusal.js'
import { iso } from '../base/time.js'
import type { ACCESSES } from '../contract/accesses.js'
import type { AccessEntry, AccessFilter } from '../contract/dialog.js'
import { userIdsOf } from '../identity/subject.js'
import { isSecret } from '../redact/values/value.js'
import { peopleNamedIn } from './named-people.js'
import { knownValues, type Redaction, scrubberFor } from './redaction.js'
import { memoriesOf } from './stored-memory.js'

/** Not the subject's own vault: who looked, and why, must stay readable after an erasure. */
const SALT = 'access log'
const NOT_KEPT = '[not kept: the request found nothing]'
const NOT_REDACTED = '[not kept: it could not be redacted]'
/** Of the people whom a reason names, the host is asked about this many. */
const MAX_PROFILES = 5
const MAX_CHATS = 100

export interface Access {
  access: (typeof ACCESSES)[number]
  reason: string
  /** If nothing was, the reason is dropped: it may name somebody whom we cannot recognize, or have erased. */
  found: boolean
  /** Whose data it is. */
  subject?: string | undefined
  userId?: string | undefined
  session?: string | undefined
}

/** The command line has no `actor`. */
interface Reader {
  tenant: string
  actor?: string
}

const placeOf = ({ at, tenant, staff, access }: Pick<AccessRow, 'at' | 'tenant' | 'staff' | 'access'>): string =>
  JSON.stringify(['reason', at, tenant, staff, access])

/** A reason outlives an erasure, so it is cleared of its subject and of anybody else whose id it holds. */
async function redactReason(
  gate: Logs & Redaction,
  tenant: string,
  { reason, subject, userId, session }: Access
): Promise<string> {
  const named = await peopleNamedIn(gate, tenant, reason)
  const ids = [...new Set([userId ?? [], named.map((person) => person.userId)].flat())]
  const profiles = await Promise.all(
    // The host may have deleted the account already, which must not stand in the way of its erasure.
    ids.slice(0, MAX_PROFILES).map((id) => knownValues(gate, personIn(tenant, id)).catch(() => []))
  )
  const sessions = [session ?? [], subject ? await listChatsOf(gate.db, subject, MAX_CHATS) : []].flat()
  // Nor must a damaged memory. What it would have hidden is not known, so none of the reason is kept.
  const memories = await memoriesOf(gate, sessions)
  if (sessions.some((id) => !memories.has(id))) return NOT_REDACTED
  let redacted = await scrubberFor(gate, profiles.flat(), ...ids).text(reason, 'user')
  // Without secrets, or a list of guesses would come back with the right one marked.
  for (const memory of memories.values()) redacted = gate.chatRedactor.rewrite(memory, redacted, 'user', isSecret)
  return redacted
}

/** The row for an access, made while the people whom its reason names can still be recognized. */
export async function toAccessRow(gate: Logs & Redaction, reader: Reader, request: Access): Promise<NewAccess> {
  const { access, found, subject, session } = request
  // A search that finds nothing has still been made.
  const refused = found || access === 'search' ? undefined : 'not_found'
  const redacted = found ? await redactReason(gate, reader.tenant, request) : NOT_KEPT
  return { ...sealedRow(gate, reader, access, redacted), subject, session, outcome: refused }
}

function sealedRow(gate: Logs, { tenant, actor }: Reader, access: Access['access'], reason: string): NewAccess {
  const row = { at: gate.now(), tenant, staff: actor ?? null, access }
  return { ...row, reason: gate.keys.vault(SALT).seal(reason, placeOf(row)) }
}

/** Call it before answering: if it throws, nothing may be answered. */
export const recordAccess = async (gate: Logs & Redaction, reader: Reader, request: Access): Promise<void> =>
  addAccess(gate.db, await toAccessRow(gate, reader, request))

/** The same for an access whose reason is the work itself, and so the gate's own words. */
export const recordWork = (
  gate: Logs,
  reader: Reader,
  { access, reason, refused, subject, session }: Omit<Access, 'found' | 'userId'> & { refused?: string | undefined }
): Promise<void> =>
  addAccess(gate.db, { ...sealedRow(gate, reader, access, reason), subject, session, outcome: refused })

export async function readAccessLog(gate: Logs, tenant: string, filter: AccessFilter): Promise<Page<AccessEntry>> {
  const query = {
    tenant,
    ...servedPeriod(gate, filter),
    staff: toIdEnd(filter.staff),
    access: filter.access,
    subject: toIdEnd(filter.subject),
    session: toIdEnd(filter.sessionId),
    refused: filter.refused && filter.refused === 'yes'
  }
  const page = await listAccess(gate.db, query, filter)
  const userIds = await userIdsOf(gate, page.items, ({ staff }) => staff)
  const items = page.items.map((row) => ({
    seq: row.seq,
    at: iso(row.at),
    access: row.access,
    reason: gate.keys.vault(SALT).open<string>(row.reason, placeOf(row)),
    ...present({ staff: row.staff, staffUserId: userIds(row), sessionId: row.session, subject: row.subject }),
    ...(row.outcome === UNCHANGED ? { unchanged: true } : present({ refused: row.outcome }))
  }))
  return { ...page, items }
}
