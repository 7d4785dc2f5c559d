import type { VNode } from 'preact'
import { ACCESSES } from '../../../../contract/accesses.js'
import type { AccessEntry } from '../../../../contract/dialog.js'
import { link } from '../address.js'
import { api } from '../api.js'
import { toLocal, words } from '../format.js'
import { anyOr, Filters, MoreFilters } from '../parts/filters.js'
import { Field, PeriodFields } from '../parts/form.js'
import { Badge, Empty, Page } from '../parts/layout.js'
import { Refresh, useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { Person } from '../parts/person.js'
import { Table } from '../parts/table.js'
import { Codes, Text, Time } from '../parts/text.js'
import type { ViewProps } from '../staff.js'

const FIELDS = { staff: 'Staff', subject: 'Person', sessionId: 'Chat' }

function resultOf({ refused, unchanged }: AccessEntry): VNode {
  if (!refused) return <Badge>{unchanged ? 'no_change' : 'allowed'}</Badge>
  return (
    <>
      <Badge>refused</Badge> <Codes code={refused} />
    </>
  )
}

const filterBy = (name: 'staff' | 'subject' | 'sessionId') => (row: AccessEntry) =>
  row[name] && (
    <a href={link('access', { [name]: row[name] })}>
      <Person userId={name === 'staff' ? row.staffUserId : undefined} pseudonym={row[name]} />
    </a>
  )

export function Access({ query }: ViewProps): VNode {
  const { cursor: _, ...filters } = query
  const entries = useLoad(() => api('GET /staff/access', { query }), query)
  return (
    <Page
      title="Access log"
      about="Who asked for personal data, why, and whether they got it, newest first."
      tools={<Refresh of={entries} />}
    >
      <Filters view="access" filters={filters} reload={entries.reload}>
        <Field label="Access" name="access" initial={filters.access} options={anyOr(ACCESSES)} />
        <Field
          label="Result"
          name="refused"
          initial={filters.refused}
          options={[
            ['', 'Any'],
            ['no', 'Allowed'],
            ['yes', 'Refused']
          ]}
        />
        <PeriodFields from={toLocal(filters.from)} to={toLocal(filters.to)} />
        <MoreFilters labels={FIELDS} filters={filters} />
      </Filters>
      <Paged from={entries} empty={<Empty title="No rows match">Widen the period, or clear a filter.</Empty>}>
        {(items) => (
          <Table
            label="Access log"
            rows={items}
            columns={[
              ['Time', (row) => <Time at={row.at} />, 'wide'],
              ['Staff', filterBy('staff')],
              ['Access', (row) => words(row.access)],
              ['Result', resultOf],
              ['Person', filterBy('subject')],
              ['Chat', filterBy('sessionId')],
              ['Reason', (row) => row.reason && <Text>{row.reason}</Text>, 'wide']
            ]}
          />
        )}
      </Paged>
    </Page>
  )
}
