import type { Page } from '../../db/paging.js'
import { listNamed, listSucceeded } from '../../db/queries/actions.js'
import { type ActionRow, idOf } from '../../db/rows.js'
import { laterWrites } from '../actions/recheck.js'
import { undoAsOperator } from '../actions/undo.js'
import { appendAudit, recordRefusal } from '../audit/refusals.js'
import { present, Refusal } from '../base/refusal.js'
import { iso, parseTime } from '../base/time.js'
import { invalidField } from '../base/validation.js'
import type { RollbackItem, RollbackRequest } from '../contract/operations.js'
import { Vault } from '../crypto/vault.js'
import { scrubberFor } from '../dialog/redaction.js'
import { type Staff, tenantFor } from '../identity/access.js'
import { cannotUndo, undoObstacle } from '../rules/undo.js'
import { openBody } from '../state/action-body.js'
import { vaultsOf } from '../state/vaults.js'
import type { Tool } from '../tools/tool.js'
import type { StaffServices } from './services.js'

type Verdict = Pick<RollbackItem, 'result' | 'reason' | 'detail'>

interface Selection {
  page: Page<ActionRow>
  /** Whether the rollback, over all its pages, takes in a write that came after one of this page. */
  includes: (later: ActionRow) => boolean
}

/** More later writes than this on one target count as an obstacle in a dry run. */
const MAX_LATER_WRITES = 1000

function toVerdict({ code, message: detail, extras }: Refusal): Verdict {
  const result =
    code === 'cannot_undo' ? code : code === 'outcome_unknown' || code === 'in_progress' ? 'unknown' : 'failed'
  return { result, detail, ...present({ reason: extras.reason ?? code }) }
}

/** A later write is no obstacle if this same rollback would undo it first. */
async function predict(gate: StaffServices, tool: Tool, { includes }: Selection, action: ActionRow): Promise<Verdict> {
  if (action.status === 'undone') return { result: 'already_undone' }
  const staysInPlace = (later: ActionRow): boolean => !includes(later) || undoObstacle(later, tool) !== undefined
  const later = await laterWrites(gate, tool, action, MAX_LATER_WRITES)
  const blocked = later.length === MAX_LATER_WRITES || later.some(staysInPlace)
  const obstacle = undoObstacle(action, tool) ?? (blocked ? 'later_write' : undefined)
  return obstacle ? toVerdict(cannotUndo(obstacle)) : { result: 'can_undo' }
}

async function attempt(gate: StaffServices, staff: Staff, action: ActionRow): Promise<Verdict> {
  try {
    const { replayed } = await undoAsOperator(gate, staff, action.id)
    return { result: replayed ? 'already_undone' : 'undone' }
  } catch (error) {
    return toVerdict(await recordRefusal(gate, { tenant: action.tenant, address: action.id }, 'undo', error))
  }
}

async function selectPeriod(gate: StaffServices, tenant: string, request: RollbackRequest): Promise<Selection> {
  const { tool } = request
  if (!request.from) throw invalidField('/from', 'is required, unless `actionIds` is given')
  const to = request.to ? parseTime(request.to) : gate.now() + 1
  const scope = { tenant, tool, from: parseTime(request.from), to }
  if (scope.from >= to) throw new Refusal('invalid_input', '`from` must be before `to`, and in the past.')
  const page = await listSucceeded(gate.db, scope, request)
  return { page, includes: (later) => later.tool === tool && later.changed < to }
}

async function selectNamed(gate: StaffServices, tenant: string, tool: string, ids: string[]): Promise<Selection> {
  const items = await listNamed(gate.db, tenant, tool, ids)
  const found = new Set(items.map(idOf))
  const missing = ids.findIndex((id) => !found.has(id))
  if (missing >= 0) throw invalidField(`/actionIds/${missing}`, `is no action of ${tool} in this tenant`)
  return { page: { items }, includes: ({ id }) => found.has(id) }
}

/** What an action changed, and when. */
function describe(gate: StaffServices, action: ActionRow, vault: Vault | undefined): Omit<RollbackItem, keyof Verdict> {
  const body = vault && openBody(vault, action)
  return {
    actionId: action.id,
    ...scrubberFor(gate, [], body?.principal?.userId).labels({
      target: body?.ref ?? '',
      title: body?.preview.title ?? ''
    }),
    createdAt: iso(action.created),
    ...(action.status === 'succeeded' && { succeededAt: iso(action.changed) })
  }
}

/** Newest first and one at a time, so that each undo finds the state that its write left. */
export async function rollBack(
  gate: StaffServices,
  staff: Staff,
  request: RollbackRequest
): Promise<Page<RollbackItem>> {
  const { dryRun = true, actionIds } = request
  const tool = gate.tools.get(request.tool)
  if (!tool) throw new Refusal('unknown_tool', `There is no tool named ${request.tool}.`)
  const tenant = tenantFor(staff, request.tenantId)
  // What a period holds can change between the review and the rollback.
  if (!dryRun && !actionIds) throw invalidField('/actionIds', 'must name the actions to undo, as a dry run listed them')
  const selection = await (actionIds
    ? selectNamed(gate, tenant, tool.name, actionIds)
    : selectPeriod(gate, tenant, request))
  const reason = dryRun ? 'dry_run' : undefined
  await appendAudit(gate, {
    event: 'rollback',
    decision: 'allowed',
    tenant,
    operator: staff.actor,
    tool: tool.name,
    reason
  })
  const vaults = await vaultsOf(gate, selection.page.items)
  const items: RollbackItem[] = []
  for (const action of selection.page.items) {
    const verdict = await (dryRun ? predict(gate, tool, selection, action) : attempt(gate, staff, action))
    items.push({ ...describe(gate, action, vaults.get(action.actor)), ...verdict })
  }
  return { ...selection.page, items }
}
