import { type Page, readPage } from '../../../db/paging.js'
import { type CallQuery, listCalls } from '../../../db/queries/calls.js'
import { readingAudit } from '../../../db/queries/settled-audit.js'
import { present } from '../../base/refusal.js'
import { invalidField } from '../../base/validation.js'
import { RULE_RESULTS } from '../../contract/rules.js'
import { CallEntry, type CallFilter, NONE } from '../../contract/statistics.js'
import { encodeRules } from '../../state/applied-rules.js'
import { servedPeriod } from '../cutoffs.js'
import { toCode } from '../filters.js'
import { toAuditEntries } from '../read-audit.js'
import type { AuditServices } from '../services.js'
import { FIGURE_KINDS } from './figures.js'

const SHOWN = Object.keys(CallEntry.properties) as (keyof CallEntry)[]

const orNone = (value: string | undefined): string | undefined => (value === NONE ? '' : value)

function toQuery(gate: AuditServices, tenant: string, filter: CallFilter): CallQuery {
  const { rule: id, ruleResult, minMs } = filter
  // A last check also applies rules, and a confirmed write also takes time, though neither is a call.
  const figure = filter.figure ?? (id === undefined && minMs === undefined ? 'calls' : undefined)
  const results = ruleResult ? [ruleResult] : RULE_RESULTS
  const { from, to = gate.now() + 1 } = servedPeriod(gate, filter)
  // As a table shows them: "denied · too_late".
  const [code, reason] = filter.code?.split('·').map((part) => part.trim()) ?? []
  return {
    tenant,
    from,
    to,
    kinds: figure && FIGURE_KINDS[figure],
    tool: orNone(filter.tool),
    code: toCode(code),
    reason: orNone(reason ?? filter.reason),
    rule:
      id === undefined ? undefined : { id, words: results.map((result) => encodeRules([{ id, result }]) as string) },
    minMs,
    before: Number(filter.cursor ?? Number.MAX_SAFE_INTEGER)
  }
}

/** The calls behind a figure, newest first, with nothing that leads to a person, a chat or a target. */
export async function readCalls(gate: AuditServices, tenant: string, filter: CallFilter): Promise<Page<CallEntry>> {
  if (filter.ruleResult && filter.rule === undefined) throw invalidField('/ruleResult', 'needs a `rule`')
  const query = toQuery(gate, tenant, filter)
  const page = await readingAudit(gate.db, 'repeatable read', (tx) =>
    readPage(filter, 'seq', (limit) => listCalls(tx, query, limit))
  )
  const entries = await toAuditEntries(
    gate,
    page.items.map((row) => ({ ...row, target: null }))
  )
  const items = entries.map((entry) => present(Object.fromEntries(SHOWN.map((name) => [name, entry[name]]))))
  return { ...page, items: items as CallEntry[] }
}
