// Taking and closing a handoff, from the queue or from its chat.
import type { VNode } from 'preact'
import type { Handoff, HandoffCause } from '../../../../../contract/handoffs.js'
import { link } from '../../address.js'
import { api } from '../../api.js'
import { Choices, useTask } from '../../parts/form.js'
import { Note } from '../../parts/layout.js'
import { Failure } from '../../parts/load.js'
import { Person } from '../../parts/person.js'
import { announce, ask, show } from '../../parts/prompts.js'
import type { Staff } from '../../staff.js'

export const CAUSES: Record<HandoffCause, string> = {
  requested: 'A person was asked for',
  outcome_unknown: 'An action’s outcome is unknown',
  undo_failed: 'An undo failed',
  cannot_undo: 'An action could not be undone',
  partly_done: 'Only some of the changes were made',
  session_halted: 'The chat was halted'
}

interface Props {
  handoff: Handoff
  me: Staff
  reload: () => void
}

export const isMine = ({ status, takenBy }: Handoff, me: Staff): boolean =>
  status === 'taken' && takenBy === me.pseudonym

export const Taker = ({ handoff: { takenBy, takenByUserId }, me }: Omit<Props, 'reload'>): VNode =>
  takenBy === me.pseudonym ? <>You</> : <Person userId={takenByUserId} pseudonym={takenBy} />

const ColleagueWarning = (props: Omit<Props, 'reload'>): VNode => (
  <Note tone="warn">
    <strong>
      <Taker {...props} />
    </strong>{' '}
    has this handoff, and may be writing to the customer right now.
  </Note>
)

async function take({ handoff: { handoffId: id }, reload }: Props, force?: true): Promise<string> {
  await api('POST /staff/handoffs/:id/take', { id, body: { force } }).finally(reload)
  location.hash = link(`handoffs/${id}`)
  return 'The handoff is yours.'
}

const takeOver = (props: Props): void =>
  ask({
    title: 'Take it over?',
    body: <ColleagueWarning {...props} />,
    button: 'Take it over',
    danger: true,
    run: () => take(props, true)
  })

/** It asks about the handoff as it is now, because the list on screen may be old. */
async function close({ handoff: { handoffId: id }, me, reload }: Props): Promise<void> {
  const handoff = await api('GET /staff/handoffs/:id', { id })
  const force = handoff.status === 'taken' && !isMine(handoff, me)
  ask({
    title: force ? 'Close a colleague’s handoff?' : 'Close this handoff?',
    body: (
      <>
        {force && <ColleagueWarning handoff={handoff} me={me} />}
        {handoff.actionStatus === 'unknown' && (
          <Note tone="warn">Its action’s outcome is still unknown. Closing does not settle it.</Note>
        )}
        <p>The chat goes back to the assistant, and the customer’s contact details are deleted from it.</p>
        {handoff.halted && (
          <Choices
            label="This chat is halted. What should happen to it?"
            name="halt"
            options={[
              ['resume', 'Resume it', 'The assistant may call tools again.'],
              ['keep', 'Keep it halted', 'The customer has to start a new chat.']
            ]}
          />
        )}
      </>
    ),
    button: force ? 'Close it anyway' : 'Close the handoff',
    danger: force,
    after: reload,
    run: async ({ halt }) => {
      const body = { force, resume: halt !== 'keep' }
      const { changed, resumed } = await api('POST /staff/handoffs/:id/close', { id, body })
      if (!changed) return { caveat: 'It was closed already. Nothing changed.' }
      location.hash = link('handoffs')
      if (resumed) return 'The handoff is closed, and the chat is resumed.'
      return handoff.halted ? 'The handoff is closed. The chat stays halted.' : 'The handoff is closed.'
    }
  })
}

export function Steps(props: Props): VNode | null {
  const { handoff, me } = props
  const { run } = useTask()
  // In a dialog, since a refusal often takes the handoff off the list.
  const attempt = (title: string, step: () => Promise<void>) => (): void =>
    run(() => step().catch((error: unknown) => show(title, <Failure error={error} />)))
  if (handoff.status === 'closed') return null
  const mine = isMine(handoff, me)
  return (
    <>
      <button onClick={attempt('It was not closed', () => close(props))}>{mine ? 'Hand back' : 'Close'}</button>
      {handoff.status === 'open' ? (
        <button class="primary" onClick={attempt('You did not get it', () => take(props).then(announce))}>
          Take
        </button>
      ) : (
        !mine && <button onClick={() => takeOver(props)}>Take over</button>
      )}
    </>
  )
}
