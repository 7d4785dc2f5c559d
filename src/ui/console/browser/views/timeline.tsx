import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Mark, TimelineItem } from '../../../../contract/dialog.js'
import { link } from '../address.js'
import { api } from '../api.js'
import { count, words } from '../format.js'
import { Details, titleOf } from '../parts/action.js'
import { ClaimBadge } from '../parts/claims.js'
import { SPEAKERS } from '../parts/conversation.js'
import { Form, ReasonField } from '../parts/form.js'
import { Badge, Empty, Facts, focusHeading, Note, Page, Panel } from '../parts/layout.js'
import { Loaded, useLoad } from '../parts/load.js'
import { MEANINGS } from '../parts/meanings.js'
import { Codes, Id, Json, Text, Time } from '../parts/text.js'
import { may, type Staff } from '../staff.js'

type Item<T> = Extract<TimelineItem, { type: T }>

const LONG_TURN = 2000

const THEN: Partial<Record<Mark['status'], string>> = {
  needs_confirmation: 'was not yet confirmed',
  needs_approval: 'was not yet approved',
  running: 'was still running',
  accepted: 'was still under way',
  unknown: 'had no known outcome',
  failed: 'had failed',
  refused: 'had been refused'
}

type Titles = Map<string | undefined, string>

function Words({ children: text, withheld }: { children: string; withheld?: boolean }): VNode {
  const [whole, setWhole] = useState(text.length <= LONG_TURN)
  return (
    <>
      <p class={withheld ? 'words withheld' : 'words'}>
        <Text>{whole ? text : `${text.slice(0, LONG_TURN)}…`}</Text>
      </p>
      {!whole && <button onClick={() => setWhole(true)}>Show all {count(text.length, 'character')}</button>}
    </>
  )
}

function ClaimNote({ turn, titles }: { turn: Item<'turn'>; titles: Titles }): VNode | null {
  const { claim, withheld, notice, spokenWhile = [] } = turn
  if (claim === 'unbacked')
    return <Note tone="warn">This seems to say that something was done, and the chat has no write behind it.</Note>
  if (!claim) return null
  return (
    <Note tone="bad">
      <strong>{withheld && !notice ? 'The gate withheld this claim.' : 'This claim was not held back.'}</strong>{' '}
      {spokenWhile.length === 0 && 'It speaks of a write that had not been made.'}
      {spokenWhile.map(({ actionId, tool = 'a tool', status }) => {
        const title = titles.get(actionId)
        return (
          <p>
            When it was said, <Text>{title ? `“${title}”` : `the call to ${tool}`}</Text>{' '}
            {THEN[status] ?? 'had not run'}.
          </p>
        )
      })}
    </Note>
  )
}

function Turn({ turn, titles }: { turn: Item<'turn'>; titles: Titles }): VNode {
  const { text, notice, withheld, claim, sources, promptHash, params } = turn
  // If all of a reply was withheld, its text is the notice.
  const [said, fromGate] = withheld && !notice ? [undefined, text] : [text, notice]
  return (
    <div class={`turn ${turn.role}`}>
      <p class="speaker">
        <strong>{SPEAKERS[turn.role]}</strong> <Text>{turn.model}</Text> {claim && <ClaimBadge of={claim} />}
      </p>
      {(said || !fromGate) && <Words>{said ?? ''}</Words>}
      {withheld && (
        <>
          <small>Withheld from the customer</small>
          <Words withheld>{withheld}</Words>
        </>
      )}
      {fromGate && (
        <>
          <small>The gate’s notice to the customer</small>
          <Words>{fromGate}</Words>
        </>
      )}
      <ClaimNote turn={turn} titles={titles} />
      {sources?.length || promptHash || params ? (
        <Json
          label={sources?.length ? count(sources.length, 'source') : 'Settings'}
          value={{ sources, promptHash, params }}
        />
      ) : null}
    </div>
  )
}

const Decision = ({ of }: { of: Item<'decision'> }): VNode => (
  <p class="decision">
    <span>{words(of.event)}</span>
    {of.tool && <Codes code={of.tool} />}
    {(of.decision === 'refused' || of.decision === 'shadowed' || of.decision === 'replayed' || !of.outcome) && (
      <Badge>{of.decision}</Badge>
    )}
    {of.outcome && of.decision !== 'shadowed' && <Badge>{of.outcome}</Badge>}
    {(of.code || of.reason) && <Codes code={of.code} reason={of.reason} />}
  </p>
)

const Deed = ({ of }: { of: Item<'action'> }): VNode => (
  <div class="deed">
    <header class="heading">
      <strong>
        <Text>{titleOf(of.preview.title, of.undoes)}</Text>
      </strong>
      <Badge>{of.status}</Badge>
    </header>
    <Details of={of.preview} />
    <p>
      <strong>True outcome.</strong> {MEANINGS[of.status]}
    </p>
  </div>
)

const dayOf = (item: TimelineItem | undefined): string | undefined => item && new Date(item.at).toDateString()

function Story({ me, sessionId, reason }: { me: Staff; sessionId: string; reason: string }): VNode {
  const timeline = useLoad(() => api('POST /staff/sessions/:id/timeline', { id: sessionId, body: { reason } }), reason)
  return (
    <Loaded from={timeline}>
      {({ items }) => {
        if (!items.length) return <Empty title="Nothing is recorded for this chat" />
        const actions = items.filter((item) => item.type === 'action')
        const titles = new Map(actions.map(({ actionId, preview }) => [actionId, preview.title]))
        return (
          <div class="story">
            <ol class="timeline panel" aria-label="Timeline">
              {items.map((item, index) => (
                <li class={`is-${item.type}`}>
                  {dayOf(item) !== dayOf(items[index - 1]) && (
                    <h2>
                      <Time at={item.at} as="day" />
                    </h2>
                  )}
                  <Time at={item.at} as="clock" />
                  <div class="moment">
                    {item.type === 'turn' && <Turn turn={item} titles={titles} />}
                    {item.type === 'decision' && <Decision of={item} />}
                    {item.type === 'action' && <Deed of={item} />}
                  </div>
                </li>
              ))}
            </ol>
            <Panel title="What really happened" about="From the gate’s records, whatever was said.">
              {!actions.length && <p>No action is on record for this chat.</p>}
              {actions.map((action) => (
                <div class="outcome">
                  <strong>
                    <Text>{titleOf(action.preview.title, action.undoes)}</Text>
                  </strong>
                  <p>{MEANINGS[action.status]}</p>
                  <p>
                    <Badge>{action.status}</Badge> <Id>{action.actionId}</Id>
                  </p>
                </div>
              ))}
              <footer>
                <Facts inline of={[['Your recorded reason', <Text>{reason}</Text>]]} />
                {may(me, 'auditor') && <a href={link('audit', { sessionId })}>Its audit rows</a>}
              </footer>
            </Panel>
          </div>
        )
      }}
    </Loaded>
  )
}

interface TimelineProps {
  me: Staff
  sessionId: string
  knownReason: string | undefined
  /** The address of the list that it was opened from. */
  back: string
}

export function Timeline({ knownReason, back, ...chat }: TimelineProps): VNode {
  const [reason, setReason] = useState(knownReason)
  const give = (given = ''): void => {
    if (given.length < 3) throw new Error('Give a reason of at least 3 characters.')
    setReason(given)
    focusHeading()
  }
  return (
    <Page
      title="Timeline"
      about={
        <>
          Chat <Id>{chat.sessionId}</Id>. Personal data was redacted before it was stored.
        </>
      }
      tools={
        <a class="button" href={back}>
          Back to the search
        </a>
      }
    >
      {reason ? (
        <Story {...chat} reason={reason} />
      ) : (
        <Panel title="Why do you need to read this chat?">
          <Form submit={(values) => give(values.reason)} buttons={<button class="primary">Read the chat</button>}>
            <ReasonField />
          </Form>
        </Panel>
      )}
    </Page>
  )
}
