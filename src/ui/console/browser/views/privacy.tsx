import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SubjectName, SubjectRequest } from '../../../../contract/privacy.js'
import type { Values } from '../address.js'
import { api, type Reply, save, send } from '../api.js'
import { count } from '../format.js'
import { Field, Form, ReasonField, valuesOf } from '../parts/form.js'
import { Empty, Facts, Page, Panel } from '../parts/layout.js'
import { useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { announce, ask, show } from '../parts/prompts.js'
import { Table } from '../parts/table.js'
import { Id, Text, Time } from '../parts/text.js'
import type { ViewProps } from '../staff.js'

const CHAT_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/

const Who = ({ userId, sessionId, reason }: Partial<SubjectRequest>): VNode => (
  <div class="quoted">
    <Facts
      of={[
        ['User id', userId && <Text>{userId}</Text>],
        ['Guest’s chat', sessionId && <Text>{sessionId}</Text>],
        ['Reason', reason && <Text>{reason}</Text>]
      ]}
    />
  </div>
)

async function download(body: SubjectRequest): Promise<void> {
  const response = await send('POST /staff/subjects/export', { body })
  const data: Reply<'POST /staff/subjects/export'> = await response.json().catch(() => {
    throw new Error('The export broke off before its end, so nothing was saved. Try again.')
  })
  // Named by pseudonym, as file names stay in the browser's list of downloads.
  save(`person-${data.pseudonym}.json`, new Blob([JSON.stringify(data, null, 2)], { type: 'application/json' }))
  announce(`Exported ${count(data.sessions.length, 'chat')} and ${count(data.actions.length, 'action')}.`)
}

function erase(body: SubjectRequest): void {
  const id = body.userId ? 'user id' : 'chat id'
  ask({
    title: 'Erase this person?',
    body: (
      <>
        <Who {...body} />
        <p>Their chats and actions are destroyed for good. Audit rows stay, but no longer lead to them.</p>
        <Field label={`Type the ${id} again`} name="again" required />
      </>
    ),
    button: 'Erase for good',
    danger: true,
    run: async ({ again }) => {
      if (again !== (body.userId ?? body.sessionId)) throw new Error(`The two ${id}s differ. Nothing was erased.`)
      const { sessions, turns, actions, stillRevoked } = await api('POST /staff/subjects/erase', { body })
      return `Erased ${count(sessions, 'chat')}, ${count(turns, 'turn')} and ${count(actions, 'action')}.${stillRevoked ? ' They stay revoked.' : ''}`
    }
  })
}

/** A user's id may look just like a chat's, so it is tried as both. */
async function searchHolds(id: string): Promise<Reply<'POST /staff/holds/search'>> {
  const ofUser = await api('POST /staff/holds/search', { body: { userId: id } })
  if (ofUser.items.length > 0 || !CHAT_ID.test(id)) return ofUser
  return api('POST /staff/holds/search', { body: { sessionId: id } })
}

async function identify({ pseudonym = '', reason = '' }: Values): Promise<void> {
  const { userId } = await api('POST /staff/subjects/identify', { body: { pseudonym, reason } })
  show('Behind the pseudonym', <Who userId={userId} reason={reason} />)
}

export function Privacy({ query: { cursor } }: ViewProps): VNode {
  const [sought, setSought] = useState<string | undefined>(undefined)
  const holds = useLoad(() => (sought ? searchHolds(sought) : api('GET /staff/holds', { query: { cursor } })), {
    cursor,
    sought
  })

  const hold = (subject: SubjectName & { reason?: string }, held: boolean): void =>
    ask({
      title: held ? 'Place a legal hold?' : 'Release the legal hold?',
      body: (
        <>
          <Who {...subject} />
          <p>
            {held
              ? 'Their records are kept past their retention period, and cannot be erased.'
              : 'Records past their retention period will then be deleted, and the person can be erased.'}
          </p>
          {!subject.reason && <ReasonField />}
        </>
      ),
      button: held ? 'Place the hold' : 'Release the hold',
      danger: !held,
      after: holds.reload,
      run: async ({ reason = '' }) => {
        const { changed } = await api('POST /staff/holds', { body: { reason, ...subject, held } })
        if (changed) return `The hold is ${held ? 'placed' : 'released'}.`
        return { caveat: `They were ${held ? 'under a hold already' : 'not under a hold'}. Nothing changed.` }
      }
    })
  const submit = ({ userId, sessionId, reason = '', step }: Values): unknown => {
    if (!userId === !sessionId) throw new Error('Give either a user id or a guest’s chat id.')
    const subject = { userId, sessionId, reason }
    if (step === 'export') return download(subject)
    return step === 'erase' ? erase(subject) : hold(subject, step === 'hold')
  }
  const steps = [
    ['export', 'Export', 'primary'],
    ['hold', 'Place hold'],
    ['release', 'Release hold'],
    ['erase', 'Erase', 'caution']
  ].map(([step, label, kind]) => (
    <button name="step" value={step} class={kind}>
      {label}
    </button>
  ))

  return (
    <Page title="Privacy" about="Answer a person’s request for their data, or keep it for a dispute.">
      <div class="columns">
        <Panel title="One person’s records">
          <Form submit={submit} buttons={steps}>
            <Field label="User id" name="userId" hint="Their id in your application." wide />
            <Field
              label="Or a guest’s chat id"
              name="sessionId"
              hint="For somebody who has not logged in. Select it in any view to copy it whole."
              wide
            />
            <ReasonField />
          </Form>
        </Panel>
        <Panel title="Identify a pseudonym">
          <Form submit={identify} buttons={<button>Identify</button>}>
            <Field
              label="Pseudonym"
              name="pseudonym"
              hint="As the console shows it: its last 8 characters will do."
              required
              wide
            />
            <ReasonField />
          </Form>
        </Panel>
      </div>
      <h2>Legal holds</h2>
      <form class="beside" role="search" onSubmit={(event) => setSought(valuesOf(event).sought)} autocomplete="off">
        <Field label="Find in this list" name="sought" placeholder="A whole user or chat id" />
        <button>Find</button>
      </form>
      <Paged from={holds} empty={<Empty title={`Nobody ${sought ? 'with that id ' : ''}is under a legal hold`} />}>
        {(items) => (
          <Table
            label="Legal holds"
            rows={items}
            columns={[
              [
                'Person',
                (row) =>
                  row.userId ? (
                    <Text>{row.userId}</Text>
                  ) : (
                    <>
                      The guest of chat <Id>{row.sessionId ?? ''}</Id>
                    </>
                  ),
                'wide'
              ],
              ['Pseudonym', (row) => <Id>{row.pseudonym}</Id>],
              ['Since', (row) => row.heldAt && <Time at={row.heldAt} />, 'wide'],
              [
                'Controls',
                ({ userId, sessionId }) => <button onClick={() => hold({ userId, sessionId }, false)}>Release</button>,
                'controls'
              ]
            ]}
          />
        )}
      </Paged>
    </Page>
  )
}
