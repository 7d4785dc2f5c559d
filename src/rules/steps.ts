// A decision about a write changes rows and names the next step. `actions/drive.ts` commits it and takes that step.
import type { Refusal } from '../base/refusal.js'
import type { CoreSettings } from '../base/settings.js'
import type { Shadowed } from '../contract/outcome.js'
import type { Edit } from '../state/edit.js'
import type { CurrentModes } from '../state/modes.js'

/** What the deciding instance brings to a decision, besides the rows. */
export interface Here {
  settings: CoreSettings
  modes: Pick<CurrentModes, 'of'>
  /** When this instance started, which tells the two sides of a deploy apart. */
  startedAt: number
  /** Goes into a claim, so that this request can tell its own from a rival's. */
  token: string
  /** Why this instance can run nothing now, if that is so. */
  obstacle: Refusal | undefined
}

/** What a tool's `reserve` is asked for. */
export interface Reservation {
  actionId: string
  expiresAt: number
  /** The action whose reservation this one takes over. */
  previousActionId?: string | undefined
}

/** Nothing is left to do but tell the caller how the action stands. There is no action if none was made. */
export interface Answer {
  next: 'answer'
  actionId: string | undefined
  /** The request repeats one that was decided before. */
  replayed: boolean
  /** In shadow mode, what would have become of the write. */
  would?: Shadowed['would']
}

export type Step =
  | Answer
  /** The action is claimed: check it a last time, execute it and record its ending. */
  | { next: 'run'; actionId: string }
  /** Call the tool's `reserve`, and then make the decision `onceReserved`. */
  | { next: 'reserve'; reservation: Reservation; onceReserved: Decision }

/** Refuses by throwing, and then nothing that it has changed is committed. */
export type Decision = (edit: Edit, here: Here) => Step

export const answer = (actionId?: string): Answer => ({ next: 'answer', actionId, replayed: false })
export const answerAsBefore = (actionId: string): Answer => ({ next: 'answer', actionId, replayed: true })
