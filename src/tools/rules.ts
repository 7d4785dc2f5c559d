// A tool's business rules. `authorize`, `stepUp`, `approval` and `confirm` are rules without a text.
import { createHash } from 'node:crypto'
import { present } from '../base/refusal.js'
import { RULE_KINDS, type RuleKind, SAFEGUARDS, type WrittenRule } from '../contract/rules.js'
import type { AnyRule } from './define.js'
import { canonical } from './input.js'
import type { Callback, Definition } from './tool.js'

export interface Rule {
  kind: RuleKind
  /** The field of the definition that it came from, which names it in errors. */
  source: string
  /** `true` if it applies to every call. */
  condition: Callback | true
  /** Whether the callback's answer lets a call pass. A forgotten return never does. */
  passes: (answer: unknown) => boolean
  /** Absent for a rule without a text. */
  written?: WrittenRule
}

/** The texts of a tool's rules. The id is a hash of them, so an audit row that names it also vouches for them. */
export interface RuleBook {
  id: string
  rules: WrittenRule[]
}

export interface ToolRules {
  /** Asked before the preview is built, in order. */
  denials: Rule[]
  safeguards: Rule[]
  /** Absent if no rule has a text. */
  book: RuleBook | undefined
}

const isFalse = (answer: unknown): boolean => answer === false
const isTrue = (answer: unknown): boolean => answer === true

export const kindOf = (rule: AnyRule): RuleKind => RULE_KINDS.find((kind) => rule[kind] !== undefined) as RuleKind

function toWritten(rule: AnyRule): WrittenRule {
  const { id, text, internal, trial } = rule
  const texts = typeof text === 'string' ? { en: text } : text
  return {
    id,
    kind: kindOf(rule),
    text: (texts.en ?? Object.values(texts)[0]) as string,
    ...present({
      texts: typeof text === 'string' ? undefined : { ...text },
      internal: internal || undefined,
      trial: trial || undefined
    })
  }
}

export const hashBook = (rules: WrittenRule[]): string =>
  createHash('sha256').update(canonical(rules)).digest('hex').slice(0, 16)

export function compileRules(definition: Definition): ToolRules {
  const all: Rule[] = []
  const add = (rule: Omit<Rule, 'condition'>, condition: Callback | boolean | undefined): void => {
    if (condition) all.push({ ...rule, condition })
  }
  add({ kind: 'deny', source: 'authorize', passes: isTrue }, definition.authorize)
  for (const kind of SAFEGUARDS) add({ kind, source: kind, passes: isFalse }, definition[kind])
  const rules = (definition.rules ?? []).map((rule) => {
    const written = toWritten(rule)
    const { kind } = written
    add({ kind, source: kind === 'deny' ? 'authorize' : kind, passes: isFalse, written }, rule[kind])
    return written
  })
  return {
    denials: all.filter(({ kind }) => kind === 'deny'),
    safeguards: all.filter(({ kind }) => kind !== 'deny'),
    book: rules.length > 0 ? { id: hashBook(rules), rules } : undefined
  }
}

/** The rules that can ask for one of these safeguards, those on trial aside. */
export const enforcing = ({ safeguards }: ToolRules, ...kinds: RuleKind[]): Rule[] =>
  safeguards.filter(({ kind, written }) => kinds.includes(kind) && !written?.trial)

/** A rule's text for `fi-FI`: that of `fi-FI`, or else of `fi`, or else its usual one. */
export function textIn({ text, texts }: WrittenRule, locale: string | undefined): string {
  if (!texts || !locale) return text
  return texts[locale] ?? texts[new Intl.Locale(locale).language] ?? text
}

/** The model hears only of enforced denials: a threshold that customers know is one that they stay under. */
export function describeForModel(description: string, { book }: ToolRules): string {
  const told = book?.rules.filter(({ kind, internal, trial }) => kind === 'deny' && !internal && !trial) ?? []
  if (told.length === 0) return description
  return [
    `${description}\n\nA call that breaks one of these rules is refused:`,
    ...told.map(({ text }) => `- ${text}`)
  ].join('\n')
}
