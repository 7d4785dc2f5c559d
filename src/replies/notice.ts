import { hasSucceeded } from '../../db/action-states.js'
import { withoutCutEnd } from '../base/cut.js'
import type { Action } from '../contract/actions.js'
import type { Outcome } from '../contract/outcome.js'
import { isDraft, isOpen, type Write } from './standing.js'
import { type Texts, textsFor } from './texts.js'

type Noticed = Pick<Write, 'status' | 'isUndo' | 'title'>

/** A title may be as long as a whole preview. */
const MAX_TITLE = 200

function keyOf(write: Noticed, title: string | undefined): keyof Texts {
  const { status, isUndo } = write
  if (title === undefined) return isOpen(write) ? 'unsettled' : 'refused'
  if (isUndo) return status === 'succeeded' ? 'undone' : isOpen(write) ? 'undoOpen' : 'undoFailed'
  if (status === 'accepted') return 'running'
  return status === 'shadowed' ? 'refused' : status
}

function sentenceFor(write: Noticed, texts: Texts): string {
  const title = write.title()
  const letters = Array.from(title ?? '')
  const shown = letters.length > MAX_TITLE ? withoutCutEnd(letters.slice(0, MAX_TITLE).join('')) : letters.join('')
  return texts[keyOf(write, title)].replace('{}', () => shown)
}

/** A line for each write, in the chat's language. */
export function noticeOf(writes: readonly Noticed[], locale: string): string | undefined {
  const texts = textsFor(locale)
  return [...new Set(writes.map((write) => sentenceFor(write, texts)))].join('\n') || undefined
}

/** A draft is in every notice until it is decided. Any other write is in one, each time that its status changes. */
export const needsNotice = (write: Write): boolean => write.isNews || isDraft(write)

/** For an entry that sees each write's outcome and never the reply. Nothing if it succeeded. */
export function noticeOfOutcome(outcome: Outcome, locale: string): string | undefined {
  if (outcome.status === 'succeeded') return undefined
  const status = outcome.status === 'refused' && outcome.effect === 'unknown' ? 'unknown' : outcome.status
  const title = 'preview' in outcome ? outcome.preview.title : undefined
  return noticeOf([{ status, isUndo: false, title: () => title }], locale)
}

export const noticeOfAction = ({ status, undoes, preview }: Action, locale: string): string | undefined =>
  hasSucceeded(status) ? undefined : noticeOf([{ status, isUndo: !!undoes, title: () => preview.title }], locale)
