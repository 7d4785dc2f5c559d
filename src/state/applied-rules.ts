// The rules that applied to a call, as the audit's `rules` column holds them: `large late:would_change`.
import type { AppliedRule, RuleResult } from '../contract/rules.js'

export function encodeRules(rules: readonly AppliedRule[]): string | undefined {
  return rules.map(({ id, result }) => (result === 'enforced' ? id : `${id}:${result}`)).join(' ') || undefined
}

export function decodeRules(column: string): AppliedRule[] {
  return column.split(' ').map((word) => {
    const [id = '', result = 'enforced'] = word.split(':')
    return { id, result: result as RuleResult }
  })
}
