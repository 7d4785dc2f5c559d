import type { Page } from '../../db/paging.js'
import { listActionsById, listNamed, listSucceeded } from '../../db/queries/actions.js'
import { type ActionRow, idOf } from '../../db/rows.js'
import { undoAsOperator } from '../actions/undo.js'
import { appendAudit, recordRefusal } from '../audit/refusals.js'
import { notFound, present, Refusal } from '../base/refusal.js'
import { iso, parseTime } from '../base/time.js'
import { invalidField } from '../base/validation.js'
import type { FoundAction, RollbackItem, RollbackRequest } from '../contract/operations.js'
import { Vault } from '../crypto/vault.js'
import { scrubberFor } from '../dialog/redaction.js'
import { isAdmin, type Staff } from '../identity/access.js'
import { knownTenantFor } from '../identity/tenants.js'
import { openBody } from '../state/action-body.js'
import { vaultsOf } from '../state/vaults.js'
import { toVerdict, undoPredictor, type Verdict } from './predict-undo.js'
import type { StaffServices } from './services.js'
import { wholeId } from './short-ids.js'

interface Selection {
  page: Page<ActionRow>
  /** Whether the rollback, over all its pages, takes in a write that came after one of this page. */
  includes: (later: ActionRow) => boolean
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

/** What an action changed, for whom and when. */
async function describe(
  gate: StaffServices,
  action: ActionRow,
  vault: Vault | undefined
): Promise<Omit<RollbackItem, keyof Verdict>> {
  const body = vault && openBody(vault, action)
  const scrubber = scrubberFor(gate, [], body?.principal?.userId)
  // Every write of a tool on 'self' has the same target, and usually the same title.
  const lines = gate.tools.get(action.tool)?.target === 'self' ? body?.preview.details : undefined
  const text = lines?.map(({ label, value }) => `${label}: ${value}`).join('\n')
  // A repair must not depend on the host's classifier, so what cannot be redacted is left out.
  const details = text ? await scrubber.text(text, 'user').catch(() => undefined) : undefined
  return {
    actionId: action.id,
    requester: action.actor,
    ...scrubber.labels({ target: body?.ref ?? '', title: body?.preview.title ?? '' }),
    ...present({ details }),
    createdAt: iso(action.created),
    ...(action.status === 'succeeded' && { succeededAt: iso(action.changed) })
  }
}

/** One action by its id as a table shows it, with what an undo would make of it. */
export async function findAction(gate: StaffServices, staff: Staff, shown: string): Promise<FoundAction> {
  const tenant = isAdmin(staff) ? undefined : staff.tenant
  const id = await wholeId(gate, { of: 'actions', tenant, shown, path: '/actionId' })
  const [action] = id ? await listActionsById(gate.db, [id]) : []
  if (!action || action.tenant !== (tenant ?? action.tenant)) throw notFound('action')
  const vault = (await vaultsOf(gate, [action])).get(action.actor)
  const verdict = await undoPredictor(gate, gate.tools.get(action.tool), () => false)(action)
  return {
    ...(await describe(gate, action, vault)),
    ...verdict,
    tool: action.tool,
    ...(action.tenant && { tenantId: action.tenant })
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
  const tenant = await knownTenantFor(gate, staff, request.tenantId)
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
  const leftOut = new Set(request.leaveOut)
  const predict = undoPredictor(gate, tool, (later) => selection.includes(later) && !leftOut.has(later.id))
  const verdictOn = async (action: ActionRow): Promise<Verdict> => {
    if (leftOut.has(action.id)) return { result: 'left_out' }
    return dryRun ? predict(action) : attempt(gate, staff, action)
  }
  const actions = selection.page.items
  const described = await Promise.all(actions.map((action) => describe(gate, action, vaults.get(action.actor))))
  const items: RollbackItem[] = []
  for (const [index, about] of described.entries())
    items.push({ ...about, ...(await verdictOn(actions[index] as ActionRow)) })
  return { ...selection.page, items }
}
