import { saveMode } from '../../db/queries/modes.js'
import { listTenants } from '../../db/queries/tenants.js'
import type { ActionServices } from '../actions/services.js'
import { forbidden, present, Refusal } from '../base/refusal.js'
import { MODES } from '../contract/common.js'
import type { ModeChange, ModeSetting, Modes } from '../contract/operations.js'
import { isAdmin, type Staff, tenantFor } from '../identity/access.js'
import { doubtsAbout } from '../identity/tenants.js'
import { signAudit } from '../state/audit-row.js'
import { ALL, type ModeRule, tenantScope } from '../state/modes.js'

const toItem = ({ scope, tool, mode, source }: ModeRule): Modes['items'][number] => ({
  mode,
  source,
  ...present({
    tool: tool === ALL ? undefined : tool,
    tenantId: scope.slice(tenantScope('').length) || undefined,
    allTenants: scope === ALL || undefined
  })
})

const overlaps = (a: string, b: string): boolean => a === b || a === ALL || b === ALL

/** Without `tenant`, for every tenant. `by` is absent when the app itself does it. */
export async function setMode(
  gate: ActionServices,
  { mode, tool }: ModeSetting,
  tenant: string | undefined,
  by?: Staff
): Promise<Omit<ModeChange, 'items'>> {
  if (tool !== undefined && (!gate.tools.has(tool) || gate.tools.get(tool)?.builtIn)) {
    // A removed tool's mode can still be cleared.
    if (mode !== 'live') throw new Refusal('unknown_tool', `There is no tool named ${tool} whose mode can be set.`)
  }
  const row = { scope: tenant === undefined ? ALL : tenantScope(tenant), tool: tool ?? ALL, mode }
  const audited = new Set(
    tenant === undefined ? [by?.tenant ?? '', '', ...(await listTenants(gate.db, 'audit'))] : [tenant]
  )
  const doubts = await doubtsAbout(gate, tenant, by)
  const now = gate.now()
  const note = {
    event: 'mode',
    tool,
    outcome: mode,
    operator: by?.actor,
    reason: tenant === undefined ? 'all_tenants' : undefined
  }
  const changed = await saveMode(gate.db, row, now, (changed) =>
    [...audited].map((name) =>
      signAudit(gate.keys, now, { ...note, tenant: name, decision: changed ? 'allowed' : 'replayed' })
    )
  )
  await gate.modes.refresh()
  const stricter = gate.modes.rules.filter(
    (rule) =>
      overlaps(rule.scope, row.scope) && overlaps(rule.tool, row.tool) && MODES.indexOf(rule.mode) > MODES.indexOf(mode)
  )
  return { changed, stricter: stricter.map(toItem), ...doubts }
}

export async function setModeAsStaff(gate: ActionServices, staff: Staff, setting: ModeSetting): Promise<ModeChange> {
  const { allTenants, tenantId } = setting
  if (allTenants && tenantId !== undefined)
    throw new Refusal('invalid_input', 'Send `tenantId` or `allTenants`, not both.')
  if (allTenants && !isAdmin(staff)) {
    throw forbidden('role', 'A mode for all tenants needs the role toolgate:admin.')
  }
  const change = await setMode(gate, setting, allTenants ? undefined : tenantFor(staff, tenantId), staff)
  return { ...listModes(gate, staff), ...change }
}

export function listModes(gate: ActionServices, staff: Staff): Modes {
  const visible = gate.modes.rules.filter(
    ({ scope }) => isAdmin(staff) || scope === ALL || scope === tenantScope(staff.tenant)
  )
  return { items: visible.map(toItem) }
}
