import type { ModelMessage } from 'ai'
import { type ActionStatus, statusAt } from '../../../db/action-states.js'
import type { ActionRow } from '../../../db/rows.js'
import { Refusal } from '../../base/refusal.js'
import { DAY } from '../../base/time.js'
import type { Call } from '../../calls/call.js'
import type { Outcome } from '../../contract/outcome.js'
import { isConfirmedAndUnfinished } from '../../rules/repeats.js'
import { earlierAttemptText } from '../providers/wording.js'
import { resultsIn, sessionActions } from './history.js'

/** Well within the lifetime of a key. Once that is purged, the same call would run again. */
const REPLAY_MS = DAY
/** Nobody decided these, so the same call may be proposed afresh. */
const LAPSED: ActionStatus[] = ['expired', 'superseded', 'withdrawn', 'stale', 'skipped']

/**
 * One attempt at the reply to a user's message. A regenerated reply seldom makes the same calls in the same order, so
 * its keys do not follow a call's position: a tool's writes for that message take numbered keys, one after another.
 * Attempts that run at once compete for the same next key, and only one of them gets it.
 */
export class Attempt {
  /** The actions that this attempt's calls were answered with, and whether it was this attempt that made each. */
  readonly #answered = new Map<string, { made: boolean }>()

  constructor(private readonly messageId: string) {}

  note(outcome: Outcome): void {
    if (outcome.status === 'shadowed' || !outcome.actionId || this.#answered.has(outcome.actionId)) return
    this.#answered.set(outcome.actionId, { made: !outcome.replayed })
  }

  /** `history` is what the model had read when it made the call. */
  async keyFor({ gate, agent, tool, fingerprint }: Call, history: ModelMessage[]): Promise<string> {
    const { rows, show } = await sessionActions(gate, agent)
    const now = gate.now()
    // A guest's keys stay the same after they log in.
    const owner = agent.formerGuest ?? agent.actor
    const keyAt = (index: number): string => gate.keys.hash('reply', owner, this.messageId, tool.name, index)
    const byKey = new Map(rows.map((row) => [row.facts.key, row]))
    const taken: ActionRow[] = []
    for (let row = byKey.get(keyAt(0)); row; row = byKey.get(keyAt(taken.length))) taken.push(row)

    const earlier = taken.filter(({ id }) => !this.#answered.get(id)?.made)
    const seen = new Set([...history.flatMap(resultsIn).map(({ actionId }) => actionId), ...this.#answered.keys()])
    const isUnseen = ({ id }: ActionRow): boolean => !seen.has(id)
    const twins = earlier.filter((row) => row.fingerprint === fingerprint && !LAPSED.includes(statusAt(row, now)))
    const twin = twins.find(isUnseen) ?? twins.at(-1)
    if (twin && twin.created > now - REPLAY_MS) return keyAt(taken.indexOf(twin))

    // Other arguments may be the same request in other words, unless the model knew of the first call when it chose them.
    const hasEffect = (row: ActionRow): boolean => row.status === 'succeeded' || isConfirmedAndUnfinished(row, now)
    const obstacle = twin ?? earlier.filter(isUnseen).find(hasEffect)
    if (!obstacle) return keyAt(taken.length)
    // Without the action's id, which would make it count as seen at the next step.
    throw new Refusal('idempotency_mismatch', earlierAttemptText(show(obstacle)), { reason: 'earlier_attempt' })
  }
}
