import type { VNode } from 'preact'
import { link } from '../../address.js'
import { api, type Reply } from '../../api.js'
import { ActionCard, Quoted, titleOf } from '../../parts/action.js'
import { Conversation } from '../../parts/conversation.js'
import { Badge, Facts, Note, Page, Panel } from '../../parts/layout.js'
import { Loaded, useLoad } from '../../parts/load.js'
import { Customer } from '../../parts/person.js'
import { Text, Time } from '../../parts/text.js'
import { may, type Staff, type ViewProps } from '../../staff.js'
import { Decide } from './decide.js'

type Read = Reply<'POST /staff/approvals/:id/read'>

const Earlier = ({ of }: { of: Read['earlier'] }): VNode => (
  <Panel title="Earlier on the same target" about="Through the gate, newest first.">
    {!of.length && <p>Nothing.</p>}
    {of.map(({ title, undoes, status, at }) => (
      <div class="outcome">
        <strong>
          <Text>{titleOf(title, undoes)}</Text>
        </strong>
        <p>
          <Badge>{status}</Badge> <Time at={at} />
        </p>
      </div>
    ))}
  </Panel>
)

function Case({ read, me, reload }: { read: Read; me: Staff; reload: () => void }): VNode {
  const { action, preview } = read
  const shown = preview ? { ...action, preview, locale: navigator.language } : action
  const customer = <Facts of={[['Customer', <Customer of={read} />]]} />
  const summary = (
    <>
      <Quoted action={shown} />
      {customer}
    </>
  )
  // The customer's own version is what the approval binds.
  const more = (
    <>
      {customer}
      {read.rules.length > 0 && (
        <Note tone="info">
          <strong>Why it needs you</strong>
          {read.rules.map(({ text }) => (
            <p>
              <Text>{text}</Text>
            </p>
          ))}
        </Note>
      )}
      {preview && (
        <details>
          <summary>As the customer confirmed it</summary>
          <Quoted action={action} />
        </details>
      )}
    </>
  )
  const timeline = may(me, 'support', 'quality') && <a href={link(`chats/${action.sessionId}`)}>The whole timeline</a>
  return (
    <>
      <ActionCard action={shown} more={more}>
        <Decide action={action} me={me} summary={summary} reload={reload} />
      </ActionCard>
      <div class="story">
        <div class="panel">
          <header class="heading">
            <h2>The end of the chat</h2>
            {timeline}
          </header>
          <Conversation turns={read.turns} />
        </div>
        <Earlier of={read.earlier} />
      </div>
    </>
  )
}

export function Review({ me, id }: ViewProps): VNode {
  const read = useLoad(() => api('POST /staff/approvals/:id/read', { id, body: { locale: navigator.language } }))
  const back = (
    <a class="button" href={link('approvals')}>
      Back to the queue
    </a>
  )
  return (
    <Page title="Review" about="The access log records that you have seen whose request this is." tools={back}>
      <Loaded from={read}>{(data) => <Case read={data} me={me} reload={read.reload} />}</Loaded>
    </Page>
  )
}
