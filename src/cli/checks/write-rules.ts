import { SAFEGUARDS } from '../../contract/rules.js'
import { enforcing } from '../../tools/rules.js'
import type { Tool } from '../../tools/tool.js'

interface WriteRule {
  /** The field of the definition that the finding is about. */
  path: string
  breaks: (tool: Tool) => unknown
  message: string
}

/** Declarations that are valid, but unlikely to do what was meant. */
export const WRITE_RULES: Record<string, WriteRule> = {
  'unused-reservation': {
    path: 'reserve',
    breaks: ({ reserve, risk, rules }) =>
      reserve && risk !== 'critical' && enforcing(rules, ...SAFEGUARDS).length === 0,
    message: 'is called only for a draft, and this write usually runs at once. Add `confirm`, or remove it.'
  },
  'piled-reservations': {
    path: 'reserve',
    breaks: ({ reserve, replaces }) => reserve && replaces === undefined,
    message:
      "keeps the first choice reserved when the user picks another. Add `replaces: 'tool'`, or `'target'` if they may want both."
  },
  'guest-cost': {
    path: 'limits.userCostPerDay',
    breaks: ({ guests, limits }) => guests && limits.userCostPerDay,
    message: 'starts afresh for a guest with each new chat. Ask for a login, or keep a total in your own system.'
  }
}
