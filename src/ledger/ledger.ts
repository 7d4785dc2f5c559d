import type { Ask, Changes } from '../../db/changes.js'
import type { Store } from '../../db/store.js'
import type { Keyring } from '../crypto/keyring.js'
import type { ModeBoard } from '../operations/mode-board.js'
import { Recent } from '../recent.js'
import { Book } from './book.js'
import { Lane } from './lane.js'

const LANE_IDLE_MS = 100

/** Load, decide, commit: the way in which every session, action and handoff changes. */
export class Ledger {
  // Idle lanes go soon, because one that lives long drags each of its commits into V8's old generation.
  // Forgetting a lane that is still in use is harmless: its successor competes with it as another instance would.
  readonly #lanes = new Recent<Lane>(LANE_IDLE_MS)

  constructor(
    readonly store: Store,
    readonly keys: Keyring,
    readonly modes: ModeBoard,
    readonly onCommit: (changes: Changes) => void
  ) {}

  open(ask: Ask): Promise<Book> {
    const lane = this.#lanes.set(ask.actor, this.#lanes.get(ask.actor) ?? new Lane(this))
    return new Book(this, lane, ask).load()
  }
}
