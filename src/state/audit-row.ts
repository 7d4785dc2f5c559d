import { randomUUID } from 'node:crypto'
import type { ActionRow, NewAuditRow } from '../../db/rows.js'
import type { AuditEntry, Decision } from '../contract/audit.js'
import { isCode } from '../contract/common.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Tool } from '../tools/tool.js'

/** An audit row before it is signed. In the clear it holds only ids, names from the catalogue and codes. */
export type AuditNote = Omit<NewAuditRow, 'at' | 'mac' | 'tenant' | 'decision'> & { decision: Decision }

/** Where a target's reference is sealed, under its actor's key. */
export const REF = 'ref'

/** What a model got wrong, redacted. It is sealed under its actor's key, at `MISTAKE`. */
export type Mistake = Pick<AuditEntry, 'madeUpTool' | 'invalidFields'>
export const MISTAKE = 'mistake'

const NONCE_LENGTH = 8

/**
 * 96 bits that cover every column but `seq`, which the database assigns later, followed by the nonce that ends
 * `row.mac`. The nonce tells two rows that really are alike from a copy. Absent and null hash alike.
 */
export function auditMac(keys: Keyring, row: NewAuditRow): string {
  const nonce = row.mac.slice(-NONCE_LENGTH)
  const who = [row.tenant, row.actor, row.approver, row.operator, row.session, row.action, row.key]
  const what = [row.event, row.decision, row.tool, row.version, row.policy, row.mode]
  const result = [row.code, row.reason, row.outcome, row.target, row.duration]
  const { rules, book, mistake } = row
  // Rows that were signed before these columns existed must still verify.
  const newer = (rules ?? book ?? mistake) == null ? [] : [[rules, book, mistake]]
  return keys.hash('audit', nonce, row.at, who, what, result, ...newer).slice(0, -NONCE_LENGTH) + nonce
}

export function signAudit(keys: Keyring, at: number, note: AuditNote & { tenant: string }): NewAuditRow {
  const row: NewAuditRow = Object.assign({ at, mac: randomUUID() as string }, note)
  row.mac = auditMac(keys, row)
  return row
}

export const aboutTool = (tool: Tool | undefined): Partial<AuditNote> =>
  tool ? { tool: tool.name, version: tool.version, policy: tool.policyVersion, book: tool.rules.book?.id } : {}

export const aboutAction = ({ id, session, tool, ref, facts }: ActionRow): Partial<AuditNote> => ({
  action: id,
  session,
  tool,
  version: facts.version,
  policy: facts.policy,
  book: facts.book,
  target: ref,
  key: facts.key,
  approver: facts.approver,
  operator: facts.operator
})

/** A team's reason code, if it looks like one. */
export const asCode = (code: unknown): string => (isCode(code) ? code : 'unnamed')
