// Which actions are in view, and which of them share a card.
import type { Action } from '../../../contract/actions.js'
import { isDraft, isOpen } from './gateway.js'

const RECENT_MS = 3_600_000

export interface Scope {
  /** `user` leaves out what ended long ago. */
  shows: 'action' | 'session' | 'user'
  /** How many finished cards stay in view. */
  receipts: number
  now: number
}

/** An undo shows on the card of the action that it reverses. */
export const openUndoOf = (action: Action, all: Action[]): Action | undefined =>
  all.find((undo) => undo.undoes === action.actionId && isOpen(undo))

/** The steps of a plan share a card, and so do all the drafts, which come last. */
function group(actions: Action[]): Action[][] {
  const cards = new Map<string, Action[]>()
  for (const action of actions.filter((one) => !isDraft(one))) {
    const key = action.plan?.planId ?? action.actionId
    const steps = cards.get(key) ?? []
    // A plan stands where its last step does, which is where its list of drafts stood.
    cards.delete(key)
    cards.set(key, [...steps, action])
  }
  const drafts = actions.filter(isDraft)
  return drafts.length > 0 ? [...cards.values(), drafts] : [...cards.values()]
}

const changedAt = (card: Action[]): number => Math.max(...card.map(({ updatedAt }) => Date.parse(updatedAt)))

/** `all` is oldest first. Gives the cards in view, and the number that are folded away. */
export function arrange(all: Action[], { shows, receipts, now }: Scope): { cards: Action[][]; folded: number } {
  const isLive = (card: Action[]): boolean => card.some((action) => isOpen(openUndoOf(action, all) ?? action))
  const isRecent = (card: Action[]): boolean => changedAt(card) > now - RECENT_MS
  const relevant = group(all.filter((action) => shows === 'action' || !action.undoes)).filter(
    (card) => shows !== 'user' || isLive(card) || isRecent(card) || card.some(({ undoUntil }) => undoUntil)
  )
  const finished = relevant.filter((card) => !isLive(card)).sort((a, b) => changedAt(b) - changedAt(a))
  // A success ends the drafts that it outdates. Without its receipt, their "nothing was done" would mislead.
  const lastDone = finished.find((card) => card.some(({ status }) => status === 'succeeded'))
  // The user has not asked for a withdrawal, and must be able to notice it.
  const isWithdrawal = (card: Action[]): boolean => card[0]?.status === 'withdrawn' && isRecent(card)
  const folded = finished.slice(receipts).filter((card) => card !== lastDone && !isWithdrawal(card))
  return { cards: relevant.filter((card) => !folded.includes(card)), folded: folded.length }
}
