import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { currentAddress, type Values } from '../address.js'
import { api, type Reply } from '../api.js'
import { PersonFilter, TenantFilter } from '../parts/filters.js'
import { Field, Form } from '../parts/form.js'
import { Badge, Empty, Facts, Page, Panel } from '../parts/layout.js'
import { useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { ask, type Result } from '../parts/prompts.js'
import { Table } from '../parts/table.js'
import { tenantDoubts } from '../parts/tenant-doubts.js'
import { Id, Text, Time } from '../parts/text.js'
import type { ViewProps } from '../staff.js'

function resultOf(answer: Reply<'POST /staff/revocations'>): Result {
  const { userId, tenantId, revoked, changed, known, similar } = answer
  const state = revoked ? 'revoked' : 'restored'
  const others = similar.map((other) => `“${other}” is another user, and was not ${state}.`)
  const caveat = (first: string): Result => ({
    caveat: [first, ...others, ...tenantDoubts(tenantId, answer)].join('\n')
  })
  if (!known && revoked)
    return caveat(`Nobody has been seen with the id “${userId}”. It is shut out from now on: check its spelling.`)
  if (!changed) return caveat(`“${userId}” was ${revoked ? 'revoked already' : 'not revoked'}. Nothing changed.`)
  return revoked && others.length ? caveat(`“${userId}” is revoked.`) : `Access is ${state}.`
}

export function Revocations({ me, query }: ViewProps): VNode {
  const [sought, setSought] = useState<string | undefined>(undefined)
  const tenant = query.tenantId ?? me.tenantId
  const listed = { tenantId: query.tenantId, cursor: query.cursor }
  const revocations = useLoad(
    () =>
      sought
        ? api('POST /staff/revocations/search', { body: { userId: sought, tenantId: query.tenantId } })
        : api('GET /staff/revocations', { query: listed }),
    { ...listed, sought }
  )

  const submit = ({ userId = '', step }: Values): void => {
    const { tenantId } = currentAddress().query
    const revoked = step === 'revoke'
    ask({
      title: revoked ? 'Revoke this person’s access?' : 'Restore this person’s access?',
      body: (
        <>
          <div class="quoted">
            <Facts
              of={[
                ['User id', <Text>{userId}</Text>],
                ['Tenant', <Text>{tenantId ?? 'Your own'}</Text>]
              ]}
            />
          </div>
          {revoked && <p>Nothing more runs for them. If the id is your own, another operator has to restore you.</p>}
        </>
      ),
      button: revoked ? 'Revoke access' : 'Restore access',
      danger: revoked,
      after: revocations.reload,
      run: async () => resultOf(await api('POST /staff/revocations', { body: { userId, tenantId, revoked } }))
    })
  }
  const buttons = (
    <>
      <button class="primary" name="step" value="revoke">
        Revoke
      </button>
      <button name="step" value="restore">
        Restore
      </button>
    </>
  )

  return (
    <Page title="Revocations" about="Shut out a user or a staff member at once, whatever tokens they still hold.">
      <TenantFilter me={me} tenantId={query.tenantId} />
      <Panel title="Revoke or restore">
        <Form submit={submit} buttons={buttons}>
          <Field label="User id" name="userId" hint="Their id in your application." required wide />
        </Form>
      </Panel>
      <h2>Revoked now</h2>
      <PersonFilter change={setSought} />
      <Paged
        from={revocations}
        empty={
          <Empty title={sought ? 'Nobody with that id is revoked' : 'Nobody is revoked'}>
            {tenant && <Text>{`In the tenant “${tenant}”.`}</Text>}
          </Empty>
        }
      >
        {(items) => (
          <Table
            label="Revoked people"
            rows={items}
            columns={[
              [
                'User id',
                (row) => (
                  <>
                    <Text>{row.userId}</Text> {!row.known && <Badge>never_seen</Badge>}
                  </>
                ),
                'wide'
              ],
              ['Pseudonym', (row) => <Id>{row.pseudonym}</Id>],
              ['Tenant', (row) => row.tenantId && <Text>{row.tenantId}</Text>],
              ['Since', (row) => row.revokedAt && <Time at={row.revokedAt} />, 'wide'],
              [
                'Controls',
                ({ userId }) => userId && <button onClick={() => submit({ userId })}>Restore</button>,
                'controls'
              ]
            ]}
          />
        )}
      </Paged>
    </Page>
  )
}
