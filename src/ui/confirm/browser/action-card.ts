// One action: on a card of its own, or as a step on the card of a plan.
import { type ActionStatus, cameToNothing } from '../../../../db/action-states.js'
import type { Action } from '../../../contract/actions.js'
import { jsonPieces } from '../../browser/json.js'
import { type Child, exactly, h } from './dom.js'
import { explain, failureNote } from './failure-note.js'
import { type Failure, isDraft, type Verb } from './gateway.js'
import { fill, type Texts } from './texts.js'

/** The press that is on its way, and why the last one did not work. */
export interface Attempt {
  sending: Verb | undefined
  failure: Failure | undefined
  loginUrl: string | undefined
}

export interface ActionState extends Attempt {
  action: Action
  /** The status of its undo, while that is open. */
  undoing: ActionStatus | undefined
  /** It was confirmed as a step of a plan that did not start, and is a draft again. */
  reopened: boolean
}

export interface Wording {
  texts: Texts
  language: string
}

const MEANINGS: Partial<Record<ActionStatus, keyof Texts>> = {
  accepted: 'acceptedNote',
  unknown: 'unknownNote',
  stale: 'staleNote',
  expired: 'askAgain'
}

const STALE_REASONS: Record<string, keyof Texts> = { done_elsewhere: 'doneElsewhere', base_ended: 'baseEnded' }

/** Beside a step that took effect, or still may, "nothing was done" would be untrue. */
function meaningOf({ status, error, plan }: Action): keyof Texts | undefined {
  if (!cameToNothing(status)) return MEANINGS[status]
  if (status === 'superseded') return undefined
  if (plan && plan.status !== 'nothing_done') return status === 'stale' ? 'staleStep' : 'stepNotDone'
  return (status === 'stale' && STALE_REASONS[error?.reason ?? '']) || (MEANINGS[status] ?? 'nothingDone')
}

/** What holds for all that were, or will be, confirmed with one press. A card says it once. */
export function sharedNotes(states: ActionState[], texts: Texts): Child[] {
  const actions = states.map(({ action }) => action)
  return [
    states.some(({ reopened }) => reopened) && warning(texts.reopened),
    actions.some(({ plan }) => plan?.status === 'partly_done') && warning(texts.partlyDoneNote),
    actions.some(({ status }) => status === 'needs_approval') && h('p', {}, texts.approvalNote)
  ]
}

const warning = (text: string): HTMLElement => h('p', { class: 'alert', part: 'alert' }, text)

/** `about` is the id of the heading that says what the button acts on. */
export const button = (verb: Verb, label: string, about: string, { sending }: Attempt): HTMLElement =>
  h(
    'button',
    { name: verb, part: `button ${verb}`, 'aria-describedby': about, 'aria-busy': `${sending === verb}` },
    h('bdi', {}, label)
  )

/** A status and, for drafts, the time until the first of them expires. */
export function statusLine(label: string, drafts: Action[]): HTMLElement {
  const [until] = drafts.map(({ expiresAt = '' }) => expiresAt).sort()
  const timer = until && h('small', { role: 'timer', 'data-until': until })
  return h('header', {}, h('b', { part: 'status' }, label), timer)
}

function controls(state: ActionState, { texts, language }: Wording, isStep: boolean): Child[] {
  const { actionId, status, preview, expiresAt, expectedBy, undoUntil } = state.action
  const offer = (verb: Verb, label: string): HTMLElement => button(verb, label, actionId, state)
  const until = (time: string | undefined, text = texts.until): Child => {
    const format = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const
    return time && h('small', {}, fill(text, new Date(time).toLocaleString(language, format)))
  }
  if (status === 'needs_confirmation')
    return [!isStep && offer('confirm', preview.button || preview.title), offer('decline', texts.decline)]
  if (status === 'needs_approval' || status === 'queued') return [offer('decline', texts.withdraw), until(expiresAt)]
  if (status === 'accepted') return [until(expectedBy, texts.expectedBy)]
  return undoUntil && !state.undoing ? [offer('undo', texts.undo), until(undoUntil)] : []
}

function cautionOf({ action, undoing }: ActionState): keyof Texts | undefined {
  if (undoing) return undoing === 'unknown' ? 'undoPending' : 'undoRunning'
  if (!isDraft(action)) return undefined
  return action.duplicateOf ? 'duplicate' : action.declinedBefore ? 'declinedBefore' : undefined
}

/** `steps` are all the actions on its card, if it shares one. */
export function renderAction(state: ActionState, wording: Wording, steps?: Action[]): HTMLElement {
  const { action, failure } = state
  const { texts } = wording
  const { actionId, status, locale: lang } = action
  const waits = isDraft(action)
  const preview = (status === 'succeeded' && action.receipt) || action.preview
  const meaning = meaningOf(action) ?? (waits && action.requires.approval && 'needsApproval')
  const cause = (status === 'failed' || status === 'denied') && action.error && explain(action.error, texts)
  const caution = cautionOf(state)
  const bases = steps?.flatMap((step, index) => (waits && action.buildsOn?.includes(step.actionId) ? index + 1 : []))
  const buttons = controls(state, wording, steps !== undefined)
  const rows = preview.details.map(({ label, value }) =>
    h('div', {}, h('dt', {}, h('bdi', {}, label)), h('dd', {}, h('bdi', {}, value)))
  )
  // The details of what came to nothing are kept small, but they are what tells two such cards apart.
  const size = cameToNothing(status) || status === 'undone' ? 'brief' : 'full'

  return h(
    'article',
    {
      part: `${steps ? 'step' : 'card'} ${status}`,
      'data-status': status,
      'aria-labelledby': actionId,
      tabindex: '-1'
    },
    // A list of drafts has one status and one timer, at its top.
    !(steps && waits) && statusLine(texts[status], waits ? [action] : []),
    h(steps ? 'h3' : 'h2', { id: actionId, lang, part: 'title' }, h('bdi', {}, preview.title)),
    rows.length > 0 && h('dl', { lang, part: 'details', class: size }, ...rows),
    action.rejection &&
      h('p', { part: 'rejection' }, texts.rejection, ' ', exactly(action.rejection.replace(/\s+/g, ' '))),
    meaning && h('p', {}, cause, ' ', texts[meaning]),
    Boolean(bases?.length) && h('p', {}, fill(texts.buildsOn, bases?.join(', ') ?? '')),
    ...(steps ? [] : sharedNotes([state], texts)),
    caution && warning(texts[caution]),
    failure && failureNote(failure, texts, state.loginUrl, texts.noAnswer),
    buttons.length > 0 && h('footer', {}, ...buttons),
    // Last, so that opening it moves none of its buttons.
    h(
      'details',
      { 'data-of': actionId },
      h('summary', {}, texts.request),
      h(
        'pre',
        { dir: 'ltr', translate: 'no', part: 'request' },
        `${action.tool} `,
        ...jsonPieces(action.input, exactly)
      )
    )
  )
}
