import { sqlState } from './errors.js'

interface Waiting<Item, Result> {
  item: Item
  since: number
  resolve: (result: Result) => void
  reject: (error: unknown) => void
}

const MAX_ITEMS = 256
/** A statement costs far more than an item, so a second one starts only for this many items, or this long a wait. */
const ENOUGH_ITEMS = 32
const PATIENCE_MS = 5
/** While this process has other work, a small batch waits this long for the items that the work will bring. */
const LINGER_MS = 2
/** A turn of the event loop that finds nothing to do is shorter than this. */
const IDLE_TURN_MS = 0.04
const BACKLOG = { long: 512, slowMs: 250, full: 2048, strictMs: 1000 }

/**
 * Lets concurrent requests share one statement. It sends as soon as the process has nothing else to do, so batches
 * form only under load.
 */
export class Batcher<Item, Result> {
  #queue: Waiting<Item, Result>[] = []
  #running = 0
  #due = false
  #strictUntil = 0
  #endOfTurn: NodeJS.Immediate | undefined
  #patience: NodeJS.Timeout | undefined

  constructor(
    /** Returns one result per item, in order. */
    private readonly send: (items: Item[]) => Promise<Result[]>,
    private readonly concurrency: number
  ) {}

  /**
   * A burst is let in while the queue moves. Once it is both long and slow, more items would only wait longer, and it
   * is kept short until a while has passed without anybody being turned away.
   */
  get overloaded(): boolean {
    const { length } = this.#queue
    if (length < MAX_ITEMS) return false
    const now = performance.now()
    const isSlow = length >= BACKLOG.long && now - (this.#queue[0]?.since ?? now) > BACKLOG.slowMs
    if (isSlow || length >= BACKLOG.full || now < this.#strictUntil) this.#strictUntil = now + BACKLOG.strictMs
    return now < this.#strictUntil
  }

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ item, since: performance.now(), resolve, reject })
      this.#schedule()
    })
  }

  #schedule(): void {
    if (this.#running >= this.concurrency || this.#queue.length === 0 || this.#due) return
    if (this.#queue.length >= ENOUGH_ITEMS) {
      // Before the turn ends, so that the database works on these while this process reads further requests.
      this.#due = true
      process.nextTick(this.#start)
    } else if (this.#running === 0) this.#endOfTurn ??= setImmediate(this.#startOnceIdle, performance.now())
    else this.#patience ??= setTimeout(this.#start, PATIENCE_MS)
  }

  readonly #startOnceIdle = (turnBegan: number): void => {
    const now = performance.now()
    const hasWaited = now - (this.#queue[0]?.since ?? now) >= LINGER_MS
    if (hasWaited || now - turnBegan < IDLE_TURN_MS) this.#start()
    else this.#endOfTurn = setImmediate(this.#startOnceIdle, now)
  }

  readonly #start = (): void => {
    clearImmediate(this.#endOfTurn)
    clearTimeout(this.#patience)
    this.#endOfTurn = this.#patience = undefined
    this.#due = false
    this.#running++
    void this.#run(this.#queue.splice(0, MAX_ITEMS)).then(() => {
      this.#running--
      this.#schedule()
    })
    this.#schedule()
  }

  async #run(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.send(batch.map(({ item }) => item))
      for (const [position, { resolve }] of batch.entries()) resolve(results[position] as Result)
    } catch (error) {
      // Only a statement that the server refused is known not to have committed. Halving finds the item at fault.
      if (batch.length > 1 && sqlState(error)) {
        const half = batch.splice(batch.length >> 1)
        await Promise.all([this.#run(batch), this.#run(half)])
      } else {
        for (const { reject } of batch) reject(error)
      }
    }
  }
}
