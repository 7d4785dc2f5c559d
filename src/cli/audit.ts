import { pipeline } from 'node:stream/promises'
import { EXPORT_TYPES, type ExportFormat, exportAudit } from '../audit/export-audit.js'
import { verifyAudit } from '../audit/verify-audit.js'
import { ensure } from '../base/checks.js'
import { isUuid } from '../base/ids.js'
import { Decision, type Verification } from '../contract/audit.js'
import { HEAD } from '../contract/common.js'
import { type Command, EXIT, type Invocation } from './command.js'
import { STORAGE_FLAGS, withStorage } from './command-storage.js'
import { PERIOD_FLAGS, readPeriod } from './period.js'

const MAX_FAULTS = 100_000
const DECISIONS = Decision.enum as string[]
const TENANT = { tenant: { value: 'id', help: 'Only this tenant’s rows; every tenant’s by default' } }

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`

function describe({ ok, rows, unsealedRows, head, faults, moreFaults }: Verification): string[] {
  const found = `${moreFaults ? 'more than ' : ''}${count(faults.length, 'fault')}`
  return [
    ...faults.map(({ kind, seq, detail }) => `${kind}${seq === undefined ? '' : ` row ${seq}`}: ${detail}`),
    `The audit log ${ok ? 'is intact' : `has been altered, with ${found}`}: ${count(rows, 'row')} checked.`,
    ...(unsealedRows > 0
      ? [`Not sealed: the newest ${count(unsealedRows, 'row')}. A removal there would not show.`]
      : []),
    ...(head ? [`Head: ${head}`] : [])
  ]
}

export const auditVerify: Command = {
  summary: 'Check that the audit log has not been altered',
  flags: {
    head: { value: 'head', help: 'A head that an earlier run printed; the log must still reach it' },
    ...TENANT,
    json: { help: 'Print the result as JSON' },
    ...STORAGE_FLAGS
  },
  async run(invocation) {
    const { tenant, head } = invocation.flags
    ensure(
      head === undefined || new RegExp(HEAD).test(head),
      '--head must be a number, a dash and 32 hex digits, as printed.'
    )
    const result = await withStorage(invocation, 'read', (storage) =>
      verifyAudit(storage, { tenant, head, maxFaults: MAX_FAULTS })
    )
    invocation.print(invocation.switches.has('json') ? JSON.stringify(result) : describe(result).join('\n'))
    return result.ok ? EXIT.ok : EXIT.faultsFound
  }
}

function readId({ flags }: Invocation, name: string): string | undefined {
  const id = flags[name]?.toLowerCase()
  ensure(id === undefined || isUuid(id), `--${name} must be a UUID.`)
  return id
}

export const auditExport: Command = {
  summary: 'Write the audit log to standard output, oldest first',
  flags: {
    format: { choices: Object.keys(EXPORT_TYPES), help: 'JSON Lines by default' },
    ...PERIOD_FLAGS,
    ...TENANT,
    tool: { value: 'name', help: 'Only this tool' },
    event: { value: 'event', help: 'Only this event, such as call or confirm' },
    decision: { value: 'decision', choices: DECISIONS, help: `Only one of: ${DECISIONS.join(', ')}` },
    code: { value: 'code', help: 'Only refusals with this code' },
    actor: { value: 'pseudonym', help: 'Only this person' },
    session: { value: 'id', help: 'Only this chat session' },
    action: { value: 'id', help: 'Only this action' },
    ...STORAGE_FLAGS
  },
  async run(invocation) {
    const { format = 'jsonl', tenant, tool, event, decision, code } = invocation.flags
    const query = {
      tenant,
      tool,
      event,
      decision,
      code,
      ...readPeriod(invocation),
      actor: readId(invocation, 'actor'),
      sessionId: readId(invocation, 'session'),
      actionId: readId(invocation, 'action')
    }
    await withStorage(invocation, 'read', (storage) =>
      pipeline(exportAudit(storage, query, format as ExportFormat), invocation.stdout, { end: false })
    )
  }
}
