import { LruMap } from 'toad-cache'
import type { Ask, Changes } from '../../db/changes.js'
import type { Store } from '../../db/store.js'
import type { Keyring } from '../crypto/keyring.js'
import type { ModeBoard } from '../operations/mode-board.js'
import { Book } from './book.js'
import { Lane } from './lane.js'

/** Load, decide, commit: the way in which every session, action and handoff changes. */
export class Ledger {
  // Forgetting a lane that is in use is harmless: its successor competes with it as another instance would.
  readonly #lanes = new LruMap<Lane>(10_000)

  constructor(
    readonly store: Store,
    readonly keys: Keyring,
    readonly modes: ModeBoard,
    readonly onCommit: (changes: Changes) => void
  ) {}

  open(ask: Ask): Promise<Book> {
    let lane = this.#lanes.get(ask.actor)
    if (!lane) {
      lane = new Lane(this)
      this.#lanes.set(ask.actor, lane)
    }
    return new Book(this, lane, ask).load()
  }
}
