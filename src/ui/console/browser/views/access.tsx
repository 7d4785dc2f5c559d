import type { VNode } from 'preact'
import { link, type Values } from '../address.js'
import { api } from '../api.js'
import { toInstant, toLocal, words } from '../format.js'
import { Form, PeriodFields } from '../parts/form.js'
import { Empty, Page } from '../parts/layout.js'
import { Refresh, useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { Table } from '../parts/table.js'
import { Id, Text, Time } from '../parts/text.js'
import type { ViewProps } from '../staff.js'

function filter({ from, to }: Values): void {
  location.hash = link('access', { from: toInstant(from), to: toInstant(to) })
}

export function Access({ query: { from, to, cursor } }: ViewProps): VNode {
  const entries = useLoad(() => api('GET /staff/access', { query: { from, to, cursor } }), [from, to, cursor])
  return (
    <Page
      title="Access log"
      about="Who looked at personal data and why, newest first."
      tools={<Refresh of={entries} />}
    >
      <div class="panel" role="search" key={`${from}/${to}`}>
        <Form submit={filter} buttons={<button class="primary">Filter</button>}>
          <PeriodFields from={toLocal(from)} to={toLocal(to)} />
        </Form>
      </div>
      <Paged from={entries} empty={<Empty title="Nobody looked at personal data in this period" />}>
        {(items) => (
          <Table
            label="Access log"
            rows={items}
            columns={[
              ['Time', (row) => <Time at={row.at} />, 'wide'],
              ['Staff', (row) => row.staff && <Id>{row.staff}</Id>],
              ['Access', (row) => words(row.access)],
              ['Person', (row) => row.subject && <Id>{row.subject}</Id>],
              ['Chat', (row) => row.sessionId && <Id>{row.sessionId}</Id>],
              ['Reason', (row) => <Text>{row.reason}</Text>, 'wide']
            ]}
          />
        )}
      </Paged>
    </Page>
  )
}
