import { type Kind, UNTIMED } from '../../../db/queries/rollups.js'
import { groupBy } from '../../base/groups.js'
import type { RuleResult } from '../../contract/rules.js'
import type { Figure, Statistics } from '../../contract/statistics.js'

type Totals = Statistics['totals']
type Calls = Pick<Totals, 'calls' | 'refused' | 'p50Ms' | 'p95Ms'>

const REFUSED: readonly Kind[] = ['refused', 'shadow_refused']
const WOULD_ASK: readonly Kind[] = ['shadow_needs_confirmation', 'shadow_needs_approval']
const ACCEPTED: readonly Kind[] = ['accepted', 'proposed', 'shadow_running', ...WOULD_ASK]

/** Which rows each figure counts. The list of calls reads this too. */
export const FIGURE_KINDS: Record<Figure, readonly Kind[]> = {
  calls: [...ACCEPTED, ...REFUSED],
  accepted: ACCEPTED,
  refused: REFUSED,
  proposed: ['proposed'],
  confirmed: ['confirmed'],
  declined: ['declined'],
  expired: ['expired'],
  would_run: ['shadow_running'],
  would_ask: WOULD_ASK,
  would_need_confirmation: ['shadow_needs_confirmation'],
  would_need_approval: ['shadow_needs_approval'],
  would_refuse: ['shadow_refused']
}

function increase<K>(counts: Map<K, number>, key: K, count: number): void {
  counts.set(key, (counts.get(key) ?? 0) + count)
}

/** The counts and durations of one group of audit rows: a tool's, an hour's, or all. */
export class Figures {
  readonly #kinds = new Map<Kind, number>()
  readonly #durations = new Map<number, number>()
  readonly #causes = new Map<string, number>()

  add(kind: Kind, ms: number, count: number): void {
    increase(this.#kinds, kind, count)
    if (ms !== UNTIMED) increase(this.#durations, ms, count)
  }

  addCause(kind: Kind, code: string, reason: string, count: number): void {
    // A refusal in shadow mode is also a refusal.
    const lists = kind === 'shadow_refused' ? REFUSED : [kind.replace(/^shadow_needs_.*/, 'asked')]
    for (const list of lists) increase(this.#causes, JSON.stringify([list, code, reason]), count)
  }

  count(figure: Figure): number {
    return FIGURE_KINDS[figure].reduce((sum, kind) => sum + (this.#kinds.get(kind) ?? 0), 0)
  }

  /** The commonest first. `asked` is why a shadowed write would have needed confirmation. */
  causes(list: 'refused' | 'shadow_refused' | 'asked' | 'rule'): Statistics['refusals'] {
    return [...this.#causes]
      .sort(([a, first], [b, second]) => second - first || a.localeCompare(b))
      .flatMap(([key, count]) => {
        const [of, code, reason] = JSON.parse(key) as [string, string, string]
        return of === list ? [{ code, ...(reason && { reason }), count }] : []
      })
  }

  /** By id, the commonest first. */
  rules(): Omit<Statistics['rules'][number], 'tool'>[] {
    const byId = groupBy(this.causes('rule'), ({ reason }) => reason as string)
    return [...byId].map(([id, results]) => {
      const times = (result: RuleResult): number => results.find(({ code }) => code === result)?.count ?? 0
      return {
        id,
        enforced: times('enforced'),
        wouldChange: times('would_change'),
        noChange: times('no_change'),
        failed: times('failed')
      }
    })
  }

  calls(): Calls {
    const durations = [...this.#durations].sort(([a], [b]) => a - b)
    const timed = durations.reduce((sum, [, count]) => sum + count, 0)
    const percentile = (percent: number): number => {
      let seen = 0
      return durations.find(([, count]) => (seen += count) * 100 >= timed * percent)?.[0] as number
    }
    return {
      calls: this.count('calls'),
      refused: this.count('refused'),
      ...(timed > 0 && { p50Ms: percentile(50), p95Ms: percentile(95) })
    }
  }

  totals(): Totals {
    return {
      ...this.calls(),
      proposed: this.count('proposed'),
      confirmed: this.count('confirmed'),
      declined: this.count('declined'),
      expired: this.count('expired')
    }
  }
}
