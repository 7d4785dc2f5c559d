/** The database's time, carried between round trips by the process's monotonic timer. The host's clock is not used. */
export class Clock {
  #offset = 0

  /** The database read `time` at some point between `sentAt` and now. Move no further than needed to agree. */
  observe(time: number, sentAt: number): void {
    this.#offset = Math.min(Math.max(this.#offset, time - performance.now()), time + 1 - sentAt)
  }

  now(): number {
    return Math.floor(performance.now() + this.#offset)
  }
}
