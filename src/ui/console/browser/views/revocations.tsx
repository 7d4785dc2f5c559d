import type { VNode } from 'preact'
import { link, type Values } from '../address.js'
import { api } from '../api.js'
import { Field, Form, TenantField } from '../parts/form.js'
import { Empty, Facts, Page, Panel } from '../parts/layout.js'
import { useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { ask } from '../parts/prompts.js'
import { Table } from '../parts/table.js'
import { Id, Text, Time } from '../parts/text.js'
import type { ViewProps } from '../staff.js'

export function Revocations({ me, query }: ViewProps): VNode {
  const listed = { tenantId: query.tenantId, cursor: query.cursor }
  const revocations = useLoad(() => api('GET /staff/revocations', { query: listed }), listed)

  const submit = ({ userId = '', tenantId, step }: Values): void => {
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
      run: async () => {
        await api('POST /staff/revocations', { body: { userId, tenantId, revoked } })
        location.hash = link('revocations', { tenantId })
        return revoked ? 'Access is revoked.' : 'Access is restored.'
      }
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
      <Panel title="Revoke or restore">
        <Form submit={submit} buttons={buttons}>
          <Field label="User id" name="userId" hint="Their id in your application." required wide />
          <TenantField me={me} initial={query.tenantId} />
        </Form>
      </Panel>
      <h2>
        Revoked now{query.tenantId && ' in '}
        <Text>{query.tenantId}</Text>
      </h2>
      <Paged from={revocations} empty={<Empty title="Nobody is revoked" />}>
        {(items) => (
          <Table
            label="Revoked people"
            rows={items}
            columns={[
              ['Pseudonym', (row) => <Id>{row.pseudonym}</Id>],
              ['Tenant', (row) => row.tenantId && <Text>{row.tenantId}</Text>],
              ['Since', (row) => row.revokedAt && <Time at={row.revokedAt} />, 'wide']
            ]}
          />
        )}
      </Paged>
    </Page>
  )
}
