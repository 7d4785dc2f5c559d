import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SessionSummary } from '../../../../contract/dialog.js'
import { link, type Values } from '../address.js'
import { api, type Reply } from '../api.js'
import { number, toInstant } from '../format.js'
import { CLAIM_NAMES, Marks } from '../parts/claims.js'
import { Field, Form, PeriodFields, ReasonField } from '../parts/form.js'
import { Badge, Empty, Page, Panel } from '../parts/layout.js'
import { useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { Resume } from '../parts/resume.js'
import { Table } from '../parts/table.js'
import { Id, Time } from '../parts/text.js'
import { may, type Staff, type ViewProps } from '../staff.js'
import { Timeline } from './timeline.js'

interface Search {
  round: number
  values: Values
  cursor?: string
  found?: Reply<'POST /staff/sessions/search'>
}

async function run(search: Search): Promise<NonNullable<Search['found']>> {
  const { reason = '', from, to, ...filters } = search.values
  const body = { ...filters, reason, from: toInstant(from), to: toInstant(to), cursor: search.cursor }
  search.found ??= await api('POST /staff/sessions/search', { body })
  return search.found
}

function Results({ me, search, change }: { me: Staff; search: Search; change: (to: Partial<Search>) => void }): VNode {
  const found = useLoad(() => run(search), search.round)
  const controls = (chat: SessionSummary): VNode => (
    <div class="buttons">
      {chat.halted && may(me, 'support') && <Resume sessionId={chat.sessionId} done={() => change({})} />}
      <a class="button" href={link(`chats/${chat.sessionId}`)}>
        Read
      </a>
    </div>
  )
  return (
    <Paged
      from={found}
      position={{ cursor: search.cursor, move: (cursor) => change({ cursor }) }}
      empty={<Empty title="No chats match">An id must match exactly, capitals included.</Empty>}
    >
      {(chats) => (
        <Table
          label="Chats found"
          rows={chats}
          columns={[
            ['Started', (chat) => <Time at={chat.startedAt} />, 'wide'],
            ['Chat', (chat) => <Id>{chat.sessionId}</Id>],
            may(me, 'support') && ['Customer', (chat) => (chat.pseudonym ? <Id>{chat.pseudonym}</Id> : 'Anonymous')],
            ['Marks', (chat) => <Marks of={chat} />],
            ['Language', (chat) => chat.locale],
            ['State', (chat) => <Badge>{chat.halted ? 'halted' : chat.closed ? 'closed' : 'active'}</Badge>],
            ['Turns', (chat) => number(chat.turns), 'number'],
            ['Actions', (chat) => number(chat.actions), 'number'],
            ['Controls', controls, 'controls']
          ]}
        />
      )}
    </Paged>
  )
}

interface FinderProps {
  me: Staff
  search: Search | undefined
  setSearch: (search: Search) => void
}

function Finder({ me, search, setSearch }: FinderProps): VNode {
  const values = search?.values ?? {}
  const change = (to: Partial<Search>): void =>
    setSearch({ values, cursor: search?.cursor, ...to, round: (search?.round ?? 0) + 1 })
  return (
    <Page title="Chats" about="Find a chat, and read what was said beside what was done.">
      <Panel title="Search">
        <Form
          submit={(given) => change({ values: given, cursor: undefined })}
          buttons={<button class="primary">Find chats</button>}
        >
          {may(me, 'support') && (
            <Field
              label="Customer id"
              name="userId"
              initial={values.userId}
              hint="Their id in your application."
              wide
            />
          )}
          <ReasonField initial={values.reason} />
          <Field
            label="Mark"
            name="claim"
            initial={values.claim}
            options={[['', 'Any or none'], ...Object.entries(CLAIM_NAMES)]}
          />
          {may(me, 'quality') && (
            <>
              <Field label="Model" name="model" initial={values.model} />
              <Field label="Prompt hash" name="promptHash" initial={values.promptHash} />
              <Field label="Source document" name="docId" initial={values.docId} />
            </>
          )}
          <details open={Boolean(values.from ?? values.to ?? values.importedId)}>
            <summary>More filters</summary>
            <div class="fields">
              <PeriodFields from={values.from} to={values.to} />
              {may(me, 'support') && (
                <Field label="Imported session id" name="importedId" initial={values.importedId} />
              )}
            </div>
          </details>
        </Form>
      </Panel>
      {search && <Results me={me} search={search} change={change} />}
    </Page>
  )
}

export function Chats({ me, id }: ViewProps): VNode {
  // Coming back from a timeline records no second search. Going to any other view forgets this one.
  const [search, setSearch] = useState<Search | undefined>(undefined)
  if (!id) return <Finder me={me} search={search} setSearch={setSearch} />
  // A search's reason covers the chats that it found, and no others.
  const covered = search?.found?.items.some(({ sessionId }) => sessionId === id)
  const knownReason = covered ? search?.values.reason : undefined
  return <Timeline key={id} me={me} sessionId={id} knownReason={knownReason} back={link('chats')} />
}
