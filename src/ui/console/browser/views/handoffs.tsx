import type { VNode } from 'preact'
import type { Handoff, HandoffCause } from '../../../../contract/handoffs.js'
import { link } from '../address.js'
import { api } from '../api.js'
import { useTask } from '../parts/form.js'
import { Badge, Empty, Facts, focusHeading, Page, Tabs } from '../parts/layout.js'
import { Failure, Refresh, useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { announce, ask } from '../parts/prompts.js'
import { Resume } from '../parts/resume.js'
import { Id, Text, Time } from '../parts/text.js'
import type { Staff, ViewProps } from '../staff.js'

const CAUSES: Record<HandoffCause, string> = {
  requested: 'A person was asked for',
  outcome_unknown: 'An action’s outcome is unknown',
  undo_failed: 'An undo failed',
  cannot_undo: 'An action could not be undone',
  session_halted: 'The chat was halted'
}

function Card({ handoff, me, reload }: { handoff: Handoff; me: Staff; reload: () => void }): VNode {
  const { handoffId: id, status, takenBy } = handoff
  const taking = useTask()
  const take = async (): Promise<void> => {
    await api('POST /staff/handoffs/:id/take', { id }).finally(reload)
    announce('The handoff is yours.')
    focusHeading()
  }
  const close = (): void =>
    ask({
      title: 'Close this handoff?',
      body: <p>It leaves the queue and cannot be reopened. Closing it settles no action and resumes no chat.</p>,
      button: 'Close the handoff',
      after: reload,
      run: () => api('POST /staff/handoffs/:id/close', { id }).then(() => 'The handoff is closed.')
    })
  return (
    <article class="panel">
      <header class="heading">
        <h2>{CAUSES[handoff.cause]}</h2>
        <Badge>{status}</Badge>
      </header>
      {handoff.note && (
        <blockquote>
          <Text>{handoff.note}</Text>
        </blockquote>
      )}
      {taking.error !== undefined && <Failure error={taking.error} />}
      <footer>
        <Facts
          inline
          of={[
            ['Opened', <Time at={handoff.createdAt} as="relative" />],
            ['Customer', handoff.requester ? <Id>{handoff.requester}</Id> : 'Anonymous'],
            ['Action', handoff.actionId && <Id>{handoff.actionId}</Id>],
            ['Taken by', takenBy && (takenBy === me.pseudonym ? 'You' : <Id>{takenBy}</Id>)]
          ]}
        />
        <div class="buttons">
          <a class="button" href={link(`chats/${handoff.sessionId}`)}>
            Read the chat
          </a>
          {handoff.cause === 'session_halted' && status !== 'closed' && <Resume sessionId={handoff.sessionId} />}
          {status !== 'closed' && <button onClick={close}>Close</button>}
          {status === 'open' && (
            <button class="primary" onClick={() => taking.run(take)}>
              Take
            </button>
          )}
        </div>
      </footer>
    </article>
  )
}

export function Handoffs({ me, query: { status = '', cursor } }: ViewProps): VNode {
  const handoffs = useLoad(() => api('GET /staff/handoffs', { query: { status, cursor } }), [status, cursor])
  const options: [string, string][] = [
    ['', 'Active'],
    ['open', 'Open'],
    ['taken', 'Taken'],
    ['closed', 'Closed']
  ]
  return (
    <Page
      title="Handoffs"
      about="Chats that need a person, oldest first."
      tools={
        <>
          <Tabs label="Status" name="status" value={status} options={options} />
          <Refresh of={handoffs} />
        </>
      }
    >
      <Paged from={handoffs} empty={<Empty title={status ? 'No such handoffs' : 'Nobody is waiting'} />}>
        {(items) => items.map((one) => <Card key={one.handoffId} handoff={one} me={me} reload={handoffs.reload} />)}
      </Paged>
    </Page>
  )
}
