import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { ReplyStatistics } from '../../../../contract/replies.js'
import { link, linkWith, type Values } from '../address.js'
import { api } from '../api.js'
import { number, share } from '../format.js'
import { Marks } from '../parts/claims.js'
import { TenantFilter } from '../parts/filters.js'
import { Empty, Page, Panel, Tabs } from '../parts/layout.js'
import { Loaded, useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { periodOf } from '../parts/period.js'
import { Table } from '../parts/table.js'
import { Id, Text, Time } from '../parts/text.js'
import { may, type ViewProps } from '../staff.js'
import { Timeline } from './timeline.js'

/** What the access log says of this view's searches, and of reading the chats that they found. */
const REASON = 'Review of marked replies'

const withShare = (part: number, whole: number): string => (part ? `${number(part)} (${share(part, whole)})` : '0')

function Counts({ of, mayRead }: { of: ReplyStatistics; mayRead: boolean }): VNode {
  if (!of.totals.replies)
    return <Empty title="No replies in this period">Figures appear here once a chat checks or logs a reply.</Empty>
  const narrow = ({ model, promptHash, contradicted, unbacked }: ReplyStatistics['items'][number]): VNode | null =>
    (model ?? promptHash) && contradicted + unbacked > 0 ? (
      <a class="button" href={linkWith({ model, promptHash, claim: contradicted ? undefined : 'unbacked' })}>
        List
      </a>
    ) : null
  return (
    <Table
      label="Replies by model and prompt"
      rows={of.items}
      columns={[
        ['Model', (row) => <Text>{row.model ?? 'Not given'}</Text>, 'wide'],
        ['Prompt', (row) => <Text>{row.promptHash ?? '–'}</Text>],
        ['Replies', (row) => number(row.replies), 'number'],
        ['False claims', (row) => withShare(row.contradicted, row.replies), 'number'],
        ['Doubtful claims', (row) => withShare(row.unbacked, row.replies), 'number'],
        mayRead && ['Controls', narrow, 'controls']
      ]}
    />
  )
}

function MarkedChats({ query, found }: { query: Values; found: Set<string> }): VNode {
  const { model, promptHash, cursor } = query
  const claim = query.claim === 'unbacked' ? 'unbacked' : 'contradicted'
  const period = periodOf(query, '7')
  const chats = useLoad(async () => {
    const body = { reason: REASON, claim, model, promptHash, from: period.from(), cursor } as const
    const page = await api('POST /staff/sessions/search', { body })
    for (const { sessionId } of page.items) found.add(sessionId)
    return page
  }, query)
  const only = [model, promptHash].filter(Boolean).join(' and ')
  const options: [string, string][] = [
    ['contradicted', 'False'],
    ['unbacked', 'Doubtful']
  ]
  return (
    <Panel
      title={claim === 'unbacked' ? 'Chats with a doubtful claim' : 'Chats with a false claim'}
      about={
        <>
          {only && (
            <>
              Only those that used <Text>{only}</Text>.{' '}
              <a href={linkWith({ model: undefined, promptHash: undefined })}>Show all</a>.{' '}
            </>
          )}
          Reading one is recorded with the reason “{REASON}”.
        </>
      }
      tools={<Tabs label="Mark" name="claim" value={claim} options={options} />}
    >
      <Paged from={chats} empty={<Empty title="No chat has this mark in this period" />}>
        {(items) => (
          <Table
            label="Marked chats"
            rows={items}
            columns={[
              ['Started', (chat) => <Time at={chat.startedAt} />, 'wide'],
              ['Chat', (chat) => <Id>{chat.sessionId}</Id>],
              ['Marks', (chat) => <Marks of={chat} />],
              ['Language', (chat) => chat.locale],
              ['Turns', (chat) => number(chat.turns), 'number'],
              [
                'Controls',
                (chat) => (
                  <a class="button" href={link(`claims/${chat.sessionId}`, query)}>
                    Read
                  </a>
                ),
                'controls'
              ]
            ]}
          />
        )}
      </Paged>
    </Panel>
  )
}

function Summary({ me, query, found }: Pick<ViewProps, 'me' | 'query'> & { found: Set<string> }): VNode {
  const period = periodOf(query, '7')
  const { tenantId } = query
  const statistics = useLoad(
    () => api('GET /staff/statistics/replies', { query: { from: period.from(), tenantId } }),
    [period.days, tenantId]
  )
  // Nobody reads another tenant's chats.
  const mayRead = may(me, 'quality') && (tenantId ?? me.tenantId) === me.tenantId
  return (
    <Page
      title="False claims"
      about="A false claim called something done that the record shows was not. A doubtful one has no write behind it, and is often harmless."
      tools={period.tabs}
    >
      <TenantFilter me={me} tenantId={tenantId} />
      <Loaded from={statistics}>{(data) => <Counts of={data} mayRead={mayRead} />}</Loaded>
      {mayRead && <MarkedChats query={query} found={found} />}
    </Page>
  )
}

export function Claims({ me, id, query }: ViewProps): VNode {
  // This view's reason covers the chats that it listed, and no others.
  const found = useRef(new Set<string>()).current
  if (!id) return <Summary me={me} query={query} found={found} />
  const knownReason = found.has(id) ? REASON : undefined
  return <Timeline key={id} me={me} sessionId={id} knownReason={knownReason} back={link('claims', query)} />
}
