import type { VNode } from 'preact'
import type { Action } from '../../../../contract/actions.js'
import type { Settlement } from '../../../../contract/operations.js'
import type { Values } from '../address.js'
import { api } from '../api.js'
import { ActionCard, Quoted } from '../parts/action.js'
import { AlertNotes } from '../parts/alerts.js'
import { Choices, Field } from '../parts/form.js'
import { Empty, Note, Page, Tabs } from '../parts/layout.js'
import { Failure, Refresh, useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { ask } from '../parts/prompts.js'
import type { ViewProps } from '../staff.js'

type Options = Parameters<typeof Choices>[0]['options']
const OF_WRITE: Options = [
  ['succeeded', 'It happened', 'The action is recorded as succeeded.'],
  ['failed', 'It did not happen', 'It can be asked for again. If you are wrong, it may then run twice.']
]
const OF_UNDO: Options = [
  ['succeeded', 'The change is reversed', 'The undo happened. The original action is recorded as undone.'],
  ['failed', 'The change still stands', 'The undo did not happen. The original action stays succeeded.']
]

const QUEUES = {
  unknown: {
    about: 'Writes that may or may not have happened. Each blocks its targets until it is settled.',
    empty: 'No outcome is unknown'
  },
  accepted: {
    about:
      'Writes that another system has accepted. Each blocks its targets until that system reports, or you settle it.',
    empty: 'No write is waiting for another system'
  }
}

function settlementOf({ outcome, output }: Values): Settlement {
  if (outcome === 'failed' && output) throw new Error('An action that did not happen has no output. Clear that field.')
  try {
    return { outcome: outcome as Settlement['outcome'], output: output && JSON.parse(output) }
  } catch (error) {
    throw new Error(`The output is not JSON: ${(error as Error).message}`)
  }
}

export function Unknown({ query: { cursor, status } }: ViewProps): VNode {
  const queue = status === 'accepted' ? status : 'unknown'
  const unsettled = useLoad(() => api(`GET /staff/${queue}`, { query: { cursor } }), { cursor, queue })
  const alerts = useLoad(() => api('GET /staff/alerts'))
  const reload = (): void => {
    unsettled.reload()
    alerts.reload()
  }

  const settle = (action: Action): void =>
    ask({
      title: action.undoes ? 'Settle this undo' : 'Settle this outcome',
      body: (
        <>
          <Quoted action={action} />
          {action.status === 'accepted' && (
            <Note tone="warn">
              The other system may still carry this out, and settling does not stop it. Say that it did not happen only
              once it is cancelled or has failed there.
            </Note>
          )}
          <p>
            Look it up in the target system first. Its idempotency key there is <code>{action.actionId}</code>.
          </p>
          <Choices
            label="What do that system’s records say?"
            name="outcome"
            options={action.undoes ? OF_UNDO : OF_WRITE}
          />
          {!action.undoes && (
            <Field
              label="Output as JSON, if it happened"
              name="output"
              type="lines"
              hint="Optional. An undo may need it."
            />
          )}
        </>
      ),
      button: 'Settle for good',
      danger: true,
      after: unsettled.reload,
      run: async (values) => {
        const settled = await api('POST /staff/actions/:id/settle', {
          id: action.actionId,
          body: settlementOf(values)
        })
        return `${action.undoes ? 'The undo is settled' : 'Settled'} as ${settled.status}.`
      }
    })

  return (
    <Page
      title="Unknown outcomes"
      about={QUEUES[queue].about}
      tools={
        <>
          <Tabs
            label="Status"
            name="status"
            value={queue}
            options={[
              ['unknown', 'Unknown'],
              ['accepted', 'Accepted']
            ]}
          />
          <Refresh of={{ reload }} />
        </>
      }
    >
      {alerts.data && <AlertNotes of={alerts.data} />}
      {alerts.error !== undefined && !unsettled.error && <Failure error={alerts.error} />}
      <Paged from={unsettled} empty={<Empty title={QUEUES[queue].empty} />}>
        {(actions) =>
          actions.map((action) => (
            <ActionCard key={action.actionId} action={action}>
              <button class="primary" onClick={() => settle(action)}>
                Settle
              </button>
            </ActionCard>
          ))
        }
      </Paged>
    </Page>
  )
}
