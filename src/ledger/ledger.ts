import type { Ask, Changes } from '../../db/changes.js'
import type { Store } from '../../db/store.js'
import type { Keyring } from '../crypto/keyring.js'
import type { ModeBoard } from '../operations/mode-board.js'
import { Book } from './book.js'
import { Lane } from './lane.js'

const LANE_IDLE_MS = 100

/** Load, decide, commit: the way in which every session, action and handoff changes. */
export class Ledger {
  #lanes = new Map<string, Lane>()
  #idleLanes = new Map<string, Lane>()
  #sweepAt = 0

  constructor(
    readonly store: Store,
    readonly keys: Keyring,
    readonly modes: ModeBoard,
    readonly onCommit: (changes: Changes) => void
  ) {}

  open(ask: Ask): Promise<Book> {
    return new Book(this, this.#laneOf(ask.actor), ask).load()
  }

  /**
   * Idle lanes are forgotten soon, because one that lives long drags each of its commits into V8's old generation.
   * Forgetting a lane that is still in use is harmless: its successor competes with it as another instance would.
   */
  #laneOf(actor: string): Lane {
    const now = performance.now()
    if (now > this.#sweepAt) {
      this.#idleLanes = this.#lanes
      this.#lanes = new Map()
      this.#sweepAt = now + LANE_IDLE_MS
    }
    const lane = this.#lanes.get(actor) ?? this.#idleLanes.get(actor) ?? new Lane(this)
    this.#lanes.set(actor, lane)
    return lane
  }
}
