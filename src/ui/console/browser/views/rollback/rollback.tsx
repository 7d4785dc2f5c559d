import type { VNode } from 'preact'
import { useContext, useState } from 'preact/hooks'
import type { Values } from '../../address.js'
import { api, serverTime } from '../../api.js'
import { toInstant, toLocal } from '../../format.js'
import { Field, Form, PeriodFields, TenantField } from '../../parts/form.js'
import { Empty, Facts, Note, Page, Panel } from '../../parts/layout.js'
import { Loaded, useLoad } from '../../parts/load.js'
import { ask, show } from '../../parts/prompts.js'
import { Codes, Id, Text, Time } from '../../parts/text.js'
import type { ViewProps } from '../../staff.js'
import { Report, UnseenWork, What } from './report.js'
import { SweepContext } from './sweep.js'

async function undoOne({ actionId = '' }: Values): Promise<void> {
  const action = await api('POST /staff/actions/search', { body: { actionId } })
  const quoted = (
    <div class="quoted">
      <Facts
        of={[
          ['What', <What of={action} />],
          ['Tool', <code>{action.tool}</code>],
          ['Target', action.target && <Codes code={action.target} />],
          ['Tenant', action.tenantId && <Text>{action.tenantId}</Text>],
          ['Requester', <Id>{action.requester}</Id>],
          ['Succeeded', action.succeededAt && <Time at={action.succeededAt} />]
        ]}
      />
    </div>
  )
  if (action.result !== 'can_undo') {
    const why = (
      <Note tone="warn" role="alert">
        {action.detail ?? 'It was undone already.'} Nothing changed.
      </Note>
    )
    return show('This action cannot be undone now', [quoted, why])
  }
  ask({
    title: 'Undo this action?',
    body: (
      <>
        {quoted}
        <p>It is reversed in the target system without asking its customer.</p>
        <UnseenWork />
      </>
    ),
    button: 'Undo the action',
    danger: true,
    run: async () => {
      const { preview, replayed } = await api('POST /staff/actions/:id/undo', { id: action.actionId })
      return replayed
        ? { caveat: `“${preview.title}” was undone already. Nothing changed.` }
        : `Undone: ${preview.title}`
    }
  })
}

export function Rollback({ me }: ViewProps): VNode {
  const tools = useLoad(() => api('GET /staff/tools'))
  const { sweep, start, stop } = useContext(SweepContext)
  const [anHourAgo] = useState(() => toLocal(new Date(Date.now() - 3_600_000).toISOString()))
  const dryRun = async ({ tool = '', from, to, tenantId }: Values): Promise<void> => {
    // The period is closed here, so that every page of the dry run covers the same one.
    const now = await serverTime()
    const [begin = '', end = now] = [toInstant(from), toInstant(to)]
    start({ tool, tenantId, from: begin, to: end < now ? end : now, dryRun: true })
  }
  return (
    <Page
      title="Rollback"
      about="Undo what one tool did over a period. An action is skipped if a later write through the gate touched its target."
    >
      <Loaded from={tools}>
        {({ items }) => {
          const names = items
            .filter(({ recovery }) => recovery.includes('undo'))
            .map(({ name }) => [name, name] as const)
          if (!names.length) return <Empty title="No tool declares an undo" />
          const button = (
            <button class="primary" disabled={sweep?.state === 'running'}>
              Dry run
            </button>
          )
          return (
            <>
              <Panel title="Choose the actions" about="A dry run comes first, and changes nothing.">
                <Form submit={dryRun} buttons={button}>
                  <Field label="Tool" name="tool" options={names} />
                  <PeriodFields from={anHourAgo} required />
                  <TenantField me={me} />
                </Form>
              </Panel>
              {sweep && <Report key={JSON.stringify(sweep.request)} sweep={sweep} start={start} stop={stop} />}
              <Panel title="Undo a single action">
                <Form submit={undoOne} buttons={<button>Undo</button>}>
                  <Field
                    label="Action id"
                    name="actionId"
                    hint="As a timeline or the audit log shows it: its last 8 characters will do."
                    required
                    wide
                  />
                </Form>
              </Panel>
            </>
          )
        }}
      </Loaded>
    </Page>
  )
}
