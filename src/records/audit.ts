import type { ActionRow, NewAuditRow } from '../../db/rows.js'
import type { Decision } from '../contract/audit.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Tool } from '../tools/tool.js'

/** An audit row before it is signed. It holds ids, names from the catalogue and codes: never anybody's text. */
export type AuditNote = Omit<NewAuditRow, 'at' | 'mac' | 'tenant' | 'decision'> & { decision: Decision }

/** Where a target's reference is sealed, under its actor's key. */
export const REF = 'ref'

/** Covers every column but `seq`, which the database assigns later. Absent and null hash alike. */
export function auditMac(keys: Keyring, row: Omit<NewAuditRow, 'mac'>): string {
  const { at, tenant, actor, approver, operator, session, action, key, event, decision } = row
  const { tool, version, policy, mode, code, reason, outcome, target, duration } = row
  const who = [tenant, actor, approver, operator, session, action, key]
  return keys.hash('audit', at, who, [
    event,
    decision,
    tool,
    version,
    policy,
    mode,
    code,
    reason,
    outcome,
    target,
    duration
  ])
}

export function signAudit(keys: Keyring, at: number, note: AuditNote & { tenant: string }): NewAuditRow {
  const row = { at, mac: '', ...note }
  row.mac = auditMac(keys, row)
  return row
}

export const aboutTool = (tool: Tool | undefined): Partial<AuditNote> =>
  tool ? { tool: tool.name, version: tool.version, policy: tool.policyVersion } : {}

export const aboutAction = ({ id, session, tool, ref, facts }: ActionRow): Partial<AuditNote> => ({
  action: id,
  session,
  tool,
  version: facts.version,
  policy: facts.policy,
  target: ref,
  key: facts.key,
  approver: facts.approver,
  operator: facts.operator
})

/** A team's reason code, if it looks like one. A sentence or a number could be somebody's data. */
export const asCode = (code: unknown): string =>
  typeof code === 'string' && /^[A-Za-z][\w.-]{0,63}$/.test(code) && !/\d{6}/.test(code) ? code : 'unnamed'
