// How a chat's writes stand, from its audit rows and its actions. Nothing here reads the model's words.

import { type ActionStatus, hasSucceeded, holdsTargets, isWaiting, statusAt } from '../../db/action-states.js'
import type { ChatRecord, RecordedAction, RecordedRow } from '../../db/queries/replies.js'
import { groupBy } from '../base/groups.js'
import type { Vault } from '../crypto/vault.js'
import { openBody } from '../state/action-body.js'
import { REF } from '../state/audit-row.js'
import type { Catalogue } from '../tools/catalogue.js'

/** A call that was refused or shadowed leaves no action. */
export type WriteStatus = ActionStatus | 'refused' | 'shadowed'

export interface Write {
  tool: string
  status: WriteStatus
  isUndo: boolean
  /** It came to this status after the customer was last told. */
  isNews: boolean
  /** Of its preview, if it has one. */
  title(): string | undefined
  /** Of its target, if that was found. */
  ref(): string | undefined
}

export interface Standing {
  /** Oldest first, and without those that a later call has corrected. */
  undone: Write[]
  done: Write[]
  /** The write that was tried last. */
  latest: Write | undefined
  /** The read tools that have answered since the last reply. */
  reads: string[]
  hasHandoff: boolean
  /** The last audit row that it takes in. */
  seq: number
}

/** The audit rows up to which the customer has been told of each kind of write. */
export interface Told {
  undone: number
  done: number
}

export interface Viewpoint {
  tools: Catalogue
  actor: string
  vault: Vault
  told: Told
  now: number
  /** For a turn that is logged after the fact: when it was said. */
  at?: number | undefined
}

interface Attempt extends Write {
  /** The first and the last audit row about it. */
  first: number
  last: number
  code: string | null
}

/** Refusals of how a call was made, whatever it was about. */
const SLIPS = ['invalid_input', 'too_large', 'login_required']

const isAction = (status: WriteStatus): status is ActionStatus => status !== 'refused' && status !== 'shadowed'
export const isDraft = ({ status }: Pick<Write, 'status'>): boolean => isAction(status) && isWaiting(status)
export const isOpen = (write: Pick<Write, 'status'>): boolean =>
  isDraft(write) || (isAction(write.status) && holdsTargets(write.status))
/** The user has agreed to it, and it has not ended. */
export const isUnderWay = (write: Write): boolean => isOpen(write) && write.status !== 'needs_confirmation'
const isDone = ({ status }: Write): boolean => isAction(status) && hasSucceeded(status)

function once<T>(work: () => T): () => T {
  let kept: [T] | undefined
  return () => (kept ??= [work()])[0]
}

function fromAction(action: RecordedAction, rows: RecordedRow[], { vault, told, now, at }: Viewpoint): Attempt {
  const { tool, undoes, ref, body } = action
  const changedLater = at !== undefined && action.changed > at
  const status = changedLater ? ((rows.at(-1)?.outcome ?? 'running') as ActionStatus) : statusAt(action, at ?? now)
  const last = rows.at(-1)?.seq ?? 0
  // A deadline passes without a row.
  const isOverdue = !changedLater && status !== action.status
  return {
    tool,
    status,
    isUndo: undoes !== null,
    isNews: isOverdue || last > (hasSucceeded(status) ? told.done : told.undone),
    title: once(() => (body === null ? undefined : openBody(vault, { ...action, body, result: null }).preview.title)),
    first: rows[0]?.seq ?? 0,
    last,
    code: null,
    ref: once(() => vault.open<string>(ref, REF))
  }
}

function fromCall({ seq, tool, decision, code, target, actor }: RecordedRow, view: Viewpoint): Attempt {
  return {
    tool: tool as string,
    status: decision === 'refused' ? 'refused' : 'shadowed',
    isUndo: false,
    isNews: seq > view.told.undone,
    title: () => undefined,
    first: seq,
    last: seq,
    code,
    // A row from before a login is sealed with the visitor's key.
    ref: once(() => (target && actor === view.actor ? view.vault.open<string>(target, REF) : undefined))
  }
}

/** Whether a later call of the same tool was another try at the same thing. In doubt it was not, so that a notice stays. */
function corrects(later: Attempt, earlier: Attempt, { tools }: Viewpoint): boolean {
  if (later.first <= earlier.last || later.isUndo !== earlier.isUndo) return false
  if (SLIPS.includes(earlier.code ?? '')) return true
  const { target, replaces = 'target' } = tools.get(earlier.tool) ?? {}
  // Such a tool's drafts replace each other across targets.
  if (earlier.status === 'superseded' && replaces && replaces !== 'target') return true
  if (earlier.ref() === undefined || earlier.ref() !== later.ref()) return false
  if (target !== 'self' && replaces !== false) return true
  // Such a tool makes a new thing with each call, and only their titles tell them apart.
  return earlier.title() !== undefined && earlier.title() === later.title()
}

/** A repeat that was turned away because the write had been made already leaves nothing undone. */
const isTurnedAway = ({ event, outcome, action, decision, reason }: RecordedRow): boolean =>
  event === 'call' && (decision === 'shadowed' || !(action && outcome)) && reason !== 'earlier_attempt'

/** An identical write succeeded late, so what this draft asked for has been done. */
const isRedundant = ({ reason }: RecordedAction): boolean => reason === 'done_elsewhere'

export function standingOf(record: ChatRecord, view: Viewpoint): Standing {
  const { tools, told, at = Number.POSITIVE_INFINITY } = view
  const rows = record.rows.filter((row) => row.at <= at)
  const changes = groupBy(
    rows.filter(({ event, action, outcome }) => action && outcome && event !== 'handoff'),
    ({ action }) => action as string
  )
  const writes = (row: RecordedRow): boolean => tools.get(row.tool ?? '')?.writes === true
  const attempts = [
    ...record.actions
      .filter((action) => action.created <= at && !(isRedundant(action) && action.changed <= at))
      .map((action) => fromAction(action, changes.get(action.id) ?? [], view)),
    ...rows.filter((row) => writes(row) && isTurnedAway(row)).map((row) => fromCall(row, view))
  ].sort((a, b) => a.first - b.first)
  const byTool = groupBy(attempts, ({ tool }) => tool)
  const isCorrected = (attempt: Attempt): boolean =>
    !isOpen(attempt) && (byTool.get(attempt.tool) ?? []).some((later) => corrects(later, attempt, view))
  const isRead = (row: RecordedRow): boolean =>
    row.event === 'call' && row.decision === 'allowed' && !writes(row) && !tools.get(row.tool ?? '')?.builtIn
  return {
    undone: attempts.filter((attempt) => !isDone(attempt) && !isCorrected(attempt)),
    done: attempts.filter(isDone),
    latest: attempts.at(-1),
    reads: rows.filter((row) => isRead(row) && row.seq > told.done).map(({ tool }) => tool as string),
    hasHandoff: rows.some(({ event }) => event === 'handoff'),
    seq: rows.at(-1)?.seq ?? 0
  }
}
