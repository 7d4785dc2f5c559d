const FASTEST_MS = 2000
const SLOWEST_MS = 15_000

/** Runs one poll at a time: often after a change, then ever more rarely, and not at all in a hidden tab. */
export class Poller {
  private delayMs = FASTEST_MS
  private timer: ReturnType<typeof setTimeout> | undefined
  private current: Promise<void> = Promise.resolve()
  private queued: Promise<void> | undefined
  private pausedUntil = 0

  constructor(
    private readonly poll: () => Promise<void>,
    private readonly isActive: () => boolean
  ) {}

  /** Resolves after a poll that began after this call. Calls that arrive together share it. */
  now(): Promise<void> {
    this.hurry()
    return this.run()
  }

  hurry(): void {
    this.delayMs = FASTEST_MS
  }

  pause(seconds: number): void {
    this.pausedUntil = Date.now() + seconds * 1000
  }

  private run(): Promise<void> {
    this.queued ??= this.current.then(async () => {
      this.current = this.queued ?? this.current
      this.queued = undefined
      clearTimeout(this.timer)
      if (!this.isActive()) return
      if (Date.now() >= this.pausedUntil) await this.poll().catch(reportError)
      this.timer = setTimeout(() => document.hidden || this.run(), this.delayMs)
      this.delayMs = Math.min(this.delayMs * 1.5, SLOWEST_MS)
    })
    return this.queued
  }
}
