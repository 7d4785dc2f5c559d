import { ensure, ensureKnown, explaining, isRecord } from '../base/checks.js'
import { canonicalLocale } from '../base/principal.js'
import { isCode } from '../contract/common.js'
import { RULE_KINDS } from '../contract/rules.js'
import type { AnyRule } from './define.js'
import { kindOf } from './rules.js'
import type { Definition } from './tool.js'

const MAX_RULES = 64
const MAX_TEXT_LENGTH = 500
/** Reasons with which the gate itself refuses a call. */
const RESERVED_IDS = ['not_allowed', 'authorize_failed']

function checkText(text: unknown): void {
  const texts = isRecord(text) ? Object.values(text) : [text]
  ensure(
    texts.length > 0 && texts.every((one) => typeof one === 'string' && one.trim() && one.length <= MAX_TEXT_LENGTH),
    `\`text\` must state the rule in up to ${MAX_TEXT_LENGTH} characters, or do so for each language, as { en: '…', fi: '…' }.`
  )
  for (const tag of isRecord(text) ? Object.keys(text) : []) {
    ensure(canonicalLocale(tag) === tag, `\`text\` has "${tag}", which is not a language tag such as fi or fi-FI.`)
  }
}

function checkRule(rule: AnyRule, { risk, guests }: Definition): void {
  ensureKnown(rule, ['id', 'text', ...RULE_KINDS, 'internal', 'trial'])
  ensure(
    isCode(rule.id),
    '`id` must be up to 64 letters, digits, _, . or -, beginning with a letter, and without six digits in a row.'
  )
  ensure(!RESERVED_IDS.includes(rule.id), 'the gate uses that `id` as a reason of its own. Choose another.')
  checkText(rule.text)
  const kinds = RULE_KINDS.filter((kind) => rule[kind] !== undefined)
  ensure(kinds.length === 1, `it must have exactly one of: ${RULE_KINDS.join(', ')}.`)
  const kind = kindOf(rule)
  ensure(['boolean', 'function'].includes(typeof rule[kind]), `\`${kind}\` must be a boolean or a function.`)
  for (const flag of ['internal', 'trial'] as const) {
    ensure(typeof (rule[flag] ?? false) === 'boolean', `\`${flag}\` must be true or false.`)
  }
  ensure(kind === 'deny' || risk === 'reversible' || risk === 'critical', `only a write can have \`${kind}\`.`)
  ensure(kind !== 'confirm' || risk !== 'critical', 'a critical tool is always confirmed. Remove this rule.')
  ensure(kind !== 'stepUp' || !guests, 'a guest has no login, so `guests` cannot go with `stepUp`.')
}

export function checkRules(tool: Definition): void {
  const { rules = [] } = tool
  ensure(Array.isArray(rules) && rules.length <= MAX_RULES, `\`rules\` must list at most ${MAX_RULES} rules.`)
  const ids = new Set<string>()
  for (const [index, rule] of (rules as AnyRule[]).entries()) {
    explaining(typeof rule?.id === 'string' ? `rule "${rule.id}"` : `\`rules[${index}]\``, () => {
      checkRule(rule, tool)
      ensure(!ids.has(rule.id), 'another rule of this tool has the same `id`.')
    })
    ids.add(rule.id)
  }
}
