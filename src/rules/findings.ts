import type { RuleResult, WrittenRule } from '../contract/rules.js'
import { encodeRules } from '../state/applied-rules.js'

/** Whose agreement a write needs, by its tool's own rules. */
export interface Needs {
  confirm: boolean
  stepUp: boolean
  approval: boolean
}

export const NO_NEEDS: Needs = { confirm: false, stepUp: false, approval: false }

/** A written rule that did not let a call pass. */
export interface Finding {
  rule: WrittenRule
  /** Its code threw, or took too long. */
  failed: boolean
}

function resultOf({ rule: { kind, trial }, failed }: Finding, answer: Needs | 'refused'): RuleResult {
  if (failed) return 'failed'
  if (!trial) return 'enforced'
  return answer === 'refused' || (kind !== 'deny' && answer[kind]) ? 'no_change' : 'would_change'
}

/** For the audit row of a call that was refused, or let through with these needs. */
export function noteFindings(findings: readonly Finding[], answer: Needs | 'refused'): string | undefined {
  if (findings.length === 0) return undefined
  return encodeRules(findings.map((finding) => ({ id: finding.rule.id, result: resultOf(finding, answer) })))
}
