// Several actions on one card: the drafts that one press would confirm, or the plan that one press made.
import type { Action, Plan } from '../../../contract/actions.js'
import {
  type ActionState,
  type Attempt,
  button,
  renderAction,
  sharedNotes,
  statusLine,
  type Wording
} from './action-card.js'
import { type Child, h } from './dom.js'
import { failureNote } from './failure-note.js'
import { type Failure, isDraft } from './gateway.js'
import { fill, type Texts } from './texts.js'

/** Of a plan that is not over, the status of the first of these that one of its steps has. */
const WAITS = ['unknown', 'needs_approval', 'accepted'] as const

function statusOf(steps: Action[], plan: Plan | undefined): keyof Texts {
  if (!plan) return 'needs_confirmation'
  if (plan.status === 'waiting') return WAITS.find((wait) => steps.some(({ status }) => status === wait)) ?? 'running'
  const undone = steps.filter(({ status }) => status === 'undone').length
  if (plan.status !== 'succeeded' || undone === 0) return plan.status
  return undone === plan.actionIds.length ? 'undone' : 'partly_undone'
}

/** What the press will do, said next to its button. */
function terms(drafts: Action[], texts: Texts): HTMLElement {
  const isAllOrNothing = drafts.every(({ transaction }) => transaction && transaction === drafts[0]?.transaction)
  const needsApproval = drafts.some(({ requires }) => requires.approval)
  const kind = isAllOrNothing ? texts.allOrNothing : texts.oneByOne
  return h('p', { part: 'terms' }, kind, needsApproval && ` ${texts.approvalFirst}`)
}

/** A refused press has confirmed nothing. The note names the draft that stood in the way, which the user can drop. */
function refusal(failure: Failure, drafts: Action[], texts: Texts, loginUrl: string | undefined): HTMLElement {
  // These are still drafts, so the same press is the way to learn what became of it.
  if (!failure.code || failure.code === 'outcome_unknown') return failureNote({}, texts, loginUrl, texts.noAnswer)
  const sentences = { ...texts, limit: texts.tooMany, notFound: texts.error }
  const note = failureNote(failure, sentences, loginUrl, texts.noAnswer)
  const culprit = drafts.find(({ actionId }) => actionId === failure.actionId)
  if (culprit) note.prepend(h('bdi', { lang: culprit.locale }, culprit.preview.title), ': ')
  return note
}

export function renderPlan(states: ActionState[], attempt: Attempt, wording: Wording): HTMLElement {
  const { texts } = wording
  const steps = states.map(({ action }) => action)
  const drafts = steps.filter(isDraft)
  const [{ actionId, plan }] = steps as [Action]
  const status = statusOf(steps, plan)
  const id = `plan-${actionId}`
  const press: Child[] = [
    terms(drafts, texts),
    attempt.failure && refusal(attempt.failure, drafts, texts, attempt.loginUrl),
    h('footer', {}, button('confirm', fill(texts.confirmAll, drafts.length), id, attempt))
  ]
  return h(
    'div',
    { role: 'group', part: `card plan ${status}`, 'data-status': status, 'aria-labelledby': id, tabindex: '-1' },
    statusLine(texts[status], drafts),
    h('h2', { id, part: 'title' }, fill(texts.requests, plan?.actionIds.length ?? drafts.length)),
    ...sharedNotes(states, texts),
    h('ol', {}, ...states.map((state) => h('li', {}, renderAction(state, wording, steps)))),
    ...(plan ? [] : press)
  )
}
