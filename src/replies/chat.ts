import type { ChatRecord, ReplyCursor } from '../../db/queries/replies.js'
import type { SessionRow } from '../../db/rows.js'
import type { Claim } from '../contract/dialog.js'
import type { Agent } from '../identity/tokens.js'
import type { Snapshot } from '../state/snapshot.js'
import { backgroundOf } from './background.js'
import { claimIn } from './claim.js'
import type { ReplyServices } from './services.js'
import { type Standing, standingOf, type Told } from './standing.js'
import type { Reading } from './words/read.js'

const NOTHING_TOLD: Told = { undone: 0, done: 0 }

/** A chat's rows, as they stand while one request looks at them. */
export class Chat {
  readonly session: SessionRow

  constructor(
    private readonly gate: ReplyServices,
    private readonly snapshot: Snapshot,
    private readonly record: ChatRecord
  ) {
    this.session = snapshot.session as SessionRow
  }

  static async load(gate: ReplyServices, { sessionId }: Agent, snapshot: Promise<Snapshot>): Promise<Chat> {
    return new Chat(gate, ...(await Promise.all([snapshot, gate.loadRecord(sessionId)])))
  }

  /** A reply that is sent again, because its answer was lost, is checked as it was the first time. */
  told(key?: string | null): Told {
    const { cursor } = this.record
    const { undone, done } = (key && cursor?.last?.key === key ? cursor.last : cursor) ?? NOTHING_TOLD
    return { undone, done }
  }

  standing(told: Told, at?: number): Standing {
    const { actor, vault } = this.snapshot
    return standingOf(this.record, { tools: this.gate.tools, actor: actor.id, vault, told, now: this.gate.now(), at })
  }

  claimIn(reading: Reading, standing: Standing): Claim | undefined {
    return claimIn(reading, standing, backgroundOf(this.gate, this.session, standing))
  }

  cursor(told: Told, last?: ReplyCursor['last']): ReplyCursor {
    const { cursor, rows } = this.record
    return { first: cursor?.first ?? rows[0]?.seq ?? 0, ...told, ...(last && { last }) }
  }
}
