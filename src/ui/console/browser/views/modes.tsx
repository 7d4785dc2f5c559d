import type { VNode } from 'preact'
import type { Mode } from '../../../../contract/common.js'
import type { ModeSetting } from '../../../../contract/operations.js'
import type { REQUEST_HUMAN } from '../../../../tools/request-human.js'
import type { WITHDRAW_DRAFT } from '../../../../tools/withdraw-draft.js'
import type { Values } from '../address.js'
import { api, type Reply } from '../api.js'
import { words } from '../format.js'
import { Choices, Field, Form, TenantField } from '../parts/form.js'
import { Badge, Empty, Facts, Page, Panel } from '../parts/layout.js'
import { Loaded, useLoad } from '../parts/load.js'
import { ask, type Result } from '../parts/prompts.js'
import { Table } from '../parts/table.js'
import { tenantDoubts } from '../parts/tenant-doubts.js'
import { Text } from '../parts/text.js'
import { may, type ViewProps } from '../staff.js'

const MEANINGS: Record<Mode, string> = {
  live: 'Calls are decided and run.',
  shadow: 'Writes are decided and audited, but never run.',
  read_only: 'Reads work. Writes are refused.',
  off: 'Reads and writes are both refused.'
}

const ALWAYS_ON: string[] = ['request_human', 'withdraw_draft'] satisfies [typeof REQUEST_HUMAN, typeof WITHDRAW_DRAFT]

const toolsOf = ({ tool }: ModeSetting): VNode => (tool ? <code>{tool}</code> : <>All tools</>)
const tenantOf = ({ allTenants, tenantId }: ModeSetting): VNode => (
  <Text>{allTenants ? 'All tenants' : (tenantId ?? 'Your own')}</Text>
)

const nameOf = ({ mode }: ModeSetting): string => words(mode).toLowerCase()

function resultOf(setting: ModeSetting, answer: Reply<'PUT /staff/modes'>): Result {
  const { changed, stricter } = answer
  const done = changed
    ? `${setting.tool ?? 'All tools'}: set to ${nameOf(setting)}.`
    : 'That was its setting already. Nothing changed.'
  const doubts = [
    ...tenantDoubts(setting.tenantId, answer),
    ...stricter.map((one) => {
      const where = one.allTenants ? ' in all tenants' : one.tenantId ? ` in ${one.tenantId}` : ''
      return `Still ${nameOf(one)} by another setting: ${one.tool ?? 'all tools'}${where}.`
    })
  ]
  return changed && !doubts.length
    ? done
    : { caveat: [...doubts, changed ? 'The setting itself is saved.' : done].join('\n') }
}

export function Modes({ me }: ViewProps): VNode {
  const state = useLoad(() => Promise.all([api('GET /staff/modes'), api('GET /staff/tools')]))
  const admin = may(me, 'admin')

  const change = (setting: ModeSetting): void => {
    const name = nameOf(setting)
    ask({
      title: `Switch to ${name}?`,
      body: (
        <>
          <div class="quoted">
            <Facts
              of={[
                ['Tools', toolsOf(setting)],
                ['Tenant', tenantOf(setting)],
                ['New mode', <Badge>{setting.mode}</Badge>]
              ]}
            />
          </div>
          <p>{MEANINGS[setting.mode]} This applies to chats under way too, unless a stricter setting covers them.</p>
        </>
      ),
      button: `Switch to ${name}`,
      danger: setting.mode === 'off',
      after: state.reload,
      run: async () => resultOf(setting, await api('PUT /staff/modes', { body: setting }))
    })
  }
  const submit = ({ mode, tool, tenantId, reach }: Values): void => {
    if (reach && tenantId) throw new Error('Name one tenant or choose all tenants, not both.')
    change({ mode: mode as Mode, tool, tenantId, allTenants: reach ? true : undefined })
  }
  const lift = ({ source, ...setting }: ModeSetting & { source: string }): VNode => {
    if (source === 'options') return <span class="muted">Fixed in the plugin’s options</span>
    if (setting.allTenants && !admin) return <span class="muted">Only an admin can lift it</span>
    return <button onClick={() => change({ ...setting, mode: 'live' })}>Lift</button>
  }

  return (
    <Page title="Modes" about="Hold back one tool or all of them. Where several settings apply, the strictest wins.">
      <Loaded from={state}>
        {([modes, tools]) => (
          <>
            <Panel title="Switch a mode">
              <Form submit={submit} buttons={<button class="primary">Review the switch</button>}>
                <Field
                  label="Tool"
                  name="tool"
                  options={[
                    ['', 'All tools'],
                    ...tools.items.flatMap(({ name }) => (ALWAYS_ON.includes(name) ? [] : [[name, name] as const]))
                  ]}
                />
                {admin && (
                  <Field
                    label="Reach"
                    name="reach"
                    options={[
                      ['', 'One tenant'],
                      ['all', 'All tenants']
                    ]}
                  />
                )}
                <TenantField me={me} />
                <Choices
                  label="Mode"
                  name="mode"
                  options={Object.entries(MEANINGS).map(([mode, meaning]) => [mode, words(mode), meaning])}
                />
              </Form>
            </Panel>
            <h2>Restrictions in force</h2>
            {modes.items.length ? (
              <Table
                label="Restrictions in force"
                rows={modes.items}
                columns={[
                  ['Tools', toolsOf, 'wide'],
                  ['Tenant', tenantOf],
                  ['Mode', ({ mode }) => <Badge>{mode}</Badge>],
                  ['Controls', lift, 'controls']
                ]}
              />
            ) : (
              <Empty title="Everything is live" />
            )}
            <h2>What applies in your tenant</h2>
            <Table
              label="Mode of each tool"
              rows={tools.items}
              columns={[
                ['Tool', ({ name }) => <code>{name}</code>, 'wide'],
                ['Risk', ({ risk }) => words(risk)],
                ['Mode', ({ mode }) => <Badge>{mode}</Badge>]
              ]}
            />
          </>
        )}
      </Loaded>
    </Page>
  )
}
