// A decision about a write changes rows and names the next step. `actions/drive.ts` commits it and takes that step.
import type { Refusal } from '../base/refusal.js'
import type { CoreSettings } from '../base/settings.js'
import type { Shadowed } from '../contract/outcome.js'
import type { Edit } from '../state/edit.js'
import type { CurrentModes } from '../state/modes.js'
import type { Tool } from '../tools/tool.js'
import type { Ending } from './endings.js'

/** What the deciding instance brings to a decision, besides the rows. */
export interface Here {
  settings: CoreSettings
  modes: Pick<CurrentModes, 'of'>
  /** When this instance started, which tells the two sides of a deploy apart. */
  startedAt: number
  /** Goes into a claim, so that this request can tell its own from a rival's. */
  token: string
  tools: ReadonlyMap<string, Tool>
  /** Why this instance cannot run the tool now, if that is so. */
  obstacleTo(tool: Tool): Refusal | undefined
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

/** The step that failed a plan's opening check. */
export interface Unfit {
  actionId: string
  ending: Ending
}

export type Step =
  | Answer
  /** These are claimed: check each a last time, execute it and record its ending. Several share one transaction. */
  | { next: 'run'; actionIds: readonly string[]; afterwards?: Decision }
  /** A plan's opening check: see whether these steps could run, and then decide `onceChecked`. */
  | { next: 'check'; actionIds: readonly string[]; onceChecked: (unfit?: Unfit) => Decision }
  /** Call the tool's `reserve`, and then make the decision `onceReserved`. */
  | { next: 'reserve'; reservation: Reservation; onceReserved: Decision }

/** Refuses by throwing, and then nothing that it has changed is committed. */
export type Decision = (edit: Edit, here: Here) => Step

export const answer = (actionId?: string): Answer => ({ next: 'answer', actionId, replayed: false })
export const answerAsBefore = (actionId: string): Answer => ({ next: 'answer', actionId, replayed: true })
