import type { VNode } from 'preact'
import type { Action } from '../../../../contract/actions.js'
import { api } from '../api.js'
import { ActionCard, Quoted } from '../parts/action.js'
import { Empty, Page } from '../parts/layout.js'
import { Refresh, useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { ask } from '../parts/prompts.js'
import type { ViewProps } from '../staff.js'

export function Approvals({ me, query: { cursor } }: ViewProps): VNode {
  const waiting = useLoad(() => api('GET /staff/approvals', { query: { cursor } }), cursor)

  const approve = (action: Action): void =>
    ask({
      title: 'Approve this action?',
      body: (
        <>
          <Quoted action={action} />
          <p>It runs at once, exactly as shown, and the audit log records you as its approver.</p>
        </>
      ),
      button: 'Approve and run',
      after: waiting.reload,
      run: async () => {
        const body = { digest: action.digest ?? '' }
        const { status } = await api('POST /actions/:id/approve', { id: action.actionId, body })
        return `Approved. Its status is now “${status}”.`
      }
    })

  const reject = (action: Action): void =>
    ask({
      title: 'Reject this action?',
      body: (
        <>
          <Quoted action={action} />
          <p>It will never run. The customer sees that it was rejected.</p>
        </>
      ),
      button: 'Reject it',
      danger: true,
      after: waiting.reload,
      run: () => api('POST /actions/:id/reject', { id: action.actionId }).then(() => 'Rejected. Nothing ran.')
    })

  return (
    <Page
      title="Approvals"
      about="Actions that their user has confirmed and that need a second person, oldest first."
      tools={<Refresh of={waiting} />}
    >
      <Paged from={waiting} empty={<Empty title="Nothing waits for approval" />}>
        {(actions) =>
          actions.map((action) => (
            <ActionCard key={action.actionId} action={action}>
              {action.requester === me.pseudonym ? (
                <p class="muted">This is your own request, so somebody else decides.</p>
              ) : (
                <>
                  <button onClick={() => reject(action)}>Reject</button>
                  <button class="primary" onClick={() => approve(action)}>
                    Approve
                  </button>
                </>
              )}
            </ActionCard>
          ))
        }
      </Paged>
    </Page>
  )
}
