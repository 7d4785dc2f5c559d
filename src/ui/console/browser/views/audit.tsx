import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { AuditEntry, Decision, Verification } from '../../../../contract/audit.js'
import { link, type Values } from '../address.js'
import { api, save, send } from '../api.js'
import { count, duration, toLocal, words } from '../format.js'
import { anyOr, Filters, MoreFilters } from '../parts/filters.js'
import { Field, Form, PeriodFields, useTask } from '../parts/form.js'
import { Badge, Empty, Facts, Note, Page } from '../parts/layout.js'
import { Failure, useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { Person } from '../parts/person.js'
import { announce, show } from '../parts/prompts.js'
import { RulesInForce } from '../parts/rules.js'
import { Table } from '../parts/table.js'
import { Codes, Id, Text, Time } from '../parts/text.js'
import type { ViewProps } from '../staff.js'

const DECISIONS: Decision[] = ['allowed', 'refused', 'pending', 'replayed', 'shadowed', 'recorded']
const MORE = {
  code: 'Refusal code',
  actor: 'Actor',
  staff: 'Staff',
  sessionId: 'Chat',
  actionId: 'Action'
}

function resultOf({ decision, code, outcome, reason }: AuditEntry): string {
  const result = code ?? (outcome && decision === 'shadowed' ? `would be ${outcome}` : outcome)
  return [result, reason].filter(Boolean).join(' · ')
}

interface FieldsProps {
  filters: Values
  tools: { name: string }[] | undefined
  rows: AuditEntry[] | undefined
}

/** The log may hold a tool that is gone, and has many events and results, so these three only suggest their values. */
const Fields = ({ filters, tools = [], rows = [] }: FieldsProps): VNode => (
  <>
    <Field label="Event" name="event" initial={filters.event} suggestions={rows.map(({ event }) => words(event))} />
    <Field label="Tool" name="tool" initial={filters.tool} suggestions={tools.map(({ name }) => name)} />
    <Field label="Decision" name="decision" initial={filters.decision} options={anyOr(DECISIONS)} />
    <Field label="Result" name="result" initial={filters.result} suggestions={rows.map(resultOf).filter(Boolean)} />
    <PeriodFields from={toLocal(filters.from)} to={toLocal(filters.to)} />
    <MoreFilters labels={MORE} filters={filters} />
  </>
)

const Verdict = ({ of: { ok, rows, unsealedRows, head, faults, moreFaults } }: { of: Verification }): VNode => (
  <Note tone={ok ? 'good' : 'bad'} role={ok ? 'status' : 'alert'}>
    <strong>{ok ? 'The log is intact' : 'The log has been altered'}</strong>
    <p>
      {count(rows, 'row')} checked.
      {unsealedRows > 0 && ` Not sealed yet: the newest ${count(unsealedRows, 'row')}, whose removal would not show.`}
    </p>
    {faults.map(({ kind, seq, detail }) => (
      <p>
        <strong>
          {words(kind)}
          {seq !== undefined && `, row ${seq}`}:
        </strong>{' '}
        <Text>{detail}</Text>
      </p>
    ))}
    {moreFaults && <p>There are more faults than these.</p>}
    {head && (
      <p>
        Keep this digest elsewhere to detect a cut-off end: <code>{head}</code>
      </p>
    )}
  </Note>
)

function showRow(row: AuditEntry): void {
  const text = (value: string | undefined): VNode | undefined => (value ? <Codes code={value} /> : undefined)
  const facts = (
    <Facts
      of={[
        ['Time', text(row.at)],
        ['Event', text(row.event)],
        ['Decision', <Badge>{row.decision}</Badge>],
        ['Outcome', row.outcome && <Badge>{row.outcome}</Badge>],
        ['Code', text(row.code)],
        ['Reason', text(row.reason)],
        ['Mode', text(row.mode)],
        ['Tool', text(row.tool)],
        ['Made-up tool', text(row.madeUpTool)],
        ['Invalid fields', text(row.invalidFields?.join(', '))],
        ['Tool version', text(row.toolVersion)],
        ['Policy version', text(row.policyVersion)],
        ['Target', text(row.target)],
        ['Tenant', text(row.tenantId)],
        ['Actor', text(row.actor)],
        ['Staff', text(row.staffUserId)],
        ['Approver', text(row.approver)],
        ['Operator', text(row.operator)],
        ['Chat', text(row.sessionId)],
        ['Action', text(row.actionId)],
        ['Idempotency id', text(row.idempotencyId)],
        ['Duration', row.durationMs !== undefined && duration(row.durationMs)]
      ]}
    />
  )
  show(`Audit row ${row.seq}`, [facts, row.ruleBook && <RulesInForce of={row} />])
}

function staffOf({ operator, approver, actor, staffUserId }: AuditEntry): VNode | undefined {
  const staff = operator ?? approver ?? (staffUserId && actor)
  return staff ? (
    <a href={link('audit', { staff })}>
      <Person userId={staffUserId} pseudonym={staff} />
    </a>
  ) : undefined
}

const filterBy = (name: 'actor' | 'sessionId' | 'actionId') => (row: AuditEntry) =>
  row[name] && (
    <a href={link('audit', { [name]: row[name] })}>
      <Id>{row[name]}</Id>
    </a>
  )

export function Audit({ query }: ViewProps): VNode {
  const { cursor: _, ...filters } = query
  const rows = useLoad(() => api('GET /staff/audit', { query }), query)
  const tools = useLoad(() => api('GET /staff/tools'))
  const [verification, setVerification] = useState<Verification | undefined>(undefined)
  const verifying = useTask()
  const exporting = useTask()

  const verify = async (head?: string): Promise<void> => {
    setVerification(undefined)
    setVerification(await api('POST /staff/audit/verify', { query: { head } }))
  }
  const exportAs = (format: 'csv' | 'jsonl') => (applied: Values) =>
    exporting.run(async () => {
      const response = await send('GET /staff/audit/export', { query: { ...applied, format } })
      save(`audit-${new Date().toISOString().slice(0, 10)}.${format}`, await response.blob())
      announce('Exported every row that matches the filters.')
    })
  const steps = { 'Export CSV': exportAs('csv'), 'Export JSONL': exportAs('jsonl') }
  const button = (
    <button aria-busy={verifying.busy} onClick={() => verifying.run(verify)}>
      {verifying.busy ? 'Verifying…' : 'Verify the log'}
    </button>
  )

  return (
    <Page title="Audit log" about="Who asked for what, what was decided and how it ended, newest first." tools={button}>
      {verifying.error !== undefined && <Failure error={verifying.error} />}
      {verification && <Verdict of={verification} />}
      <details class="panel">
        <summary>Check against an earlier digest</summary>
        <Form submit={({ head }) => verifying.run(() => verify(head))} buttons={<button>Verify against it</button>}>
          <Field label="Earlier digest" name="head" hint="The log must still reach it." required wide />
        </Form>
      </details>
      <Filters view="audit" filters={filters} reload={rows.reload} steps={steps}>
        <Fields filters={filters} tools={tools.data?.items} rows={rows.data?.items} />
      </Filters>
      {exporting.busy && <p role="status">Exporting…</p>}
      {exporting.error !== undefined && <Failure error={exporting.error} />}
      <Paged from={rows} empty={<Empty title="No rows match">Widen the period, or clear a filter.</Empty>}>
        {(items) => (
          <Table
            label="Audit rows"
            rows={items}
            columns={[
              [
                'Time',
                (row) => (
                  <button class="link" aria-haspopup="dialog" onClick={() => showRow(row)}>
                    <Time at={row.at} />
                  </button>
                ),
                'wide'
              ],
              ['Event', (row) => words(row.event)],
              ['Tool', (row) => row.tool && <Codes code={row.tool} />],
              ['Decision', (row) => <Badge>{row.decision}</Badge>],
              ['Result', (row) => resultOf(row) && <Codes code={resultOf(row)} />],
              ['Actor', filterBy('actor')],
              ['Staff', staffOf],
              ['Action', filterBy('actionId')]
            ]}
          />
        )}
      </Paged>
    </Page>
  )
}
