import { createCache } from '../base/cache.js'
import type { Principal } from '../base/principal.js'
import { type Refusal, unavailable } from '../base/refusal.js'
import type { CoreSettings } from '../base/settings.js'
import { DAY, SECOND, secondsUntil } from '../base/time.js'

/** Who is using which tool. */
export interface Use {
  tenant: string
  tool: string
  principal: Principal | undefined
  /** Of a visitor. */
  address?: string | undefined
  sessionId?: string
}

/** A use that is about to run: refused, or let through, perhaps as the probe. */
export interface Admission {
  refusal?: Refusal
  /** Call it if nothing ran after all, so that another use can be the probe. */
  giveBack(): void
}

const LET_THROUGH: Admission = { giveBack() {} }

interface Streak {
  failures: number
  retryAt: number
}

/** Toward a tenant's breaker, visitors whose address is not known count as one. */
const callerOf = ({ principal, address = '' }: Use): string =>
  principal ? `user ${principal.userId}` : `at ${address}`
const toolKey = ({ tool, tenant }: Use): string => `${tool}\n${tenant}`
const callerKey = (use: Use): string =>
  `${toolKey(use)}\n${use.principal || use.address ? callerOf(use) : use.sessionId}`

/**
 * Stops calling a target system that keeps failing. Failures in a row stop their own caller first, since that caller's
 * input may be their cause. A tool stops for its whole tenant once as many different callers have failed in a row.
 * Each instance learns this by itself.
 */
export class Breaker {
  readonly #ofCaller = createCache<Streak>(DAY)
  readonly #ofTool = createCache<Streak & { callers: Set<string> }>(DAY)
  readonly #callersToOpen: number

  constructor(
    private readonly settings: CoreSettings['breaker'],
    private readonly onOpen: (use: Use) => void
  ) {
    this.#callersToOpen = Math.max(2, Math.ceil(settings.failures))
  }

  /** Why this use may not go on, while the breaker is open for it. */
  refusal(use: Use): Refusal | undefined {
    if (this.#isCalm) return undefined
    const now = performance.now()
    const retryAt = Math.max(0, ...this.#open(use).map((streak) => streak.retryAt))
    if (now >= retryAt) return undefined
    return unavailable('breaker_open', 'The system behind this tool keeps failing.', secondsUntil(retryAt, now))
  }

  /** After the cooldown, one use goes through as the probe, and the others wait for its result. */
  admit(use: Use): Admission {
    if (this.#isCalm) return LET_THROUGH
    const refusal = this.refusal(use)
    const shared = this.#ofTool.get(toolKey(use))
    // Or one of those who opened it could keep it open, by taking every probe.
    const isKnown = shared?.callers.has(callerOf(use))
    const probed = refusal ? [] : this.#open(use).filter((streak) => streak !== shared || !isKnown)
    for (const streak of probed) streak.retryAt = this.#afterCooldown()
    return { refusal, giveBack: () => probed.forEach((streak) => void (streak.retryAt = 0)) }
  }

  answered(use: Use): void {
    if (this.#isCalm) return
    this.#ofCaller.delete(callerKey(use))
    this.#ofTool.delete(toolKey(use))
  }

  failed(use: Use): void {
    const retryAt = this.#afterCooldown()
    this.#ofCaller.set(callerKey(use), { failures: (this.#ofCaller.get(callerKey(use))?.failures ?? 0) + 1, retryAt })
    const { callers = new Set<string>(), failures = 0 } = this.#ofTool.get(toolKey(use)) ?? {}
    if (callers.has(callerOf(use))) return
    this.#ofTool.set(toolKey(use), { callers: callers.add(callerOf(use)), failures: failures + 1, retryAt })
    if (failures + 1 === this.#callersToOpen) this.onOpen(use)
  }

  /** No failure is on record, which is the usual case. */
  get #isCalm(): boolean {
    return this.#ofCaller.size === 0 && this.#ofTool.size === 0
  }

  #open(use: Use): Streak[] {
    const [own, shared] = [this.#ofCaller.get(callerKey(use)), this.#ofTool.get(toolKey(use))]
    return [
      ...(own && own.failures >= this.settings.failures ? [own] : []),
      ...(shared && shared.failures >= this.#callersToOpen ? [shared] : [])
    ]
  }

  #afterCooldown(): number {
    return performance.now() + this.settings.cooldownSeconds * SECOND
  }
}
