import type { ComponentChildren, VNode } from 'preact'
import type { AppliedRule, RuleKind, RuleResult, WrittenRule } from '../../../../contract/rules.js'
import { api } from '../api.js'
import { Note } from './layout.js'
import { Loaded, useLoad } from './load.js'
import { Text } from './text.js'

const KINDS: Record<RuleKind, [label: string, tone: string]> = {
  deny: ['Refuses', 'bad'],
  confirm: ['Confirmation', 'warn'],
  stepUp: ['Fresh login', 'warn'],
  approval: ['Second person', 'warn']
}

export const RESULTS: Record<RuleResult, string> = {
  enforced: 'Applied',
  would_change: 'Would have changed it',
  no_change: 'Would have changed nothing',
  failed: 'Its code failed'
}

/** Each rule with its text. `about` adds what is known of one, such as how often it applied. */
export const RuleList = ({
  of,
  about
}: {
  of: WrittenRule[]
  about?: (rule: WrittenRule) => ComponentChildren
}): VNode => (
  <ol class="rules" aria-label="Rules">
    {of.map((rule) => (
      <li>
        <p>
          <Text>{rule.text}</Text>
        </p>
        <div class="about">
          <span class={`badge ${KINDS[rule.kind][1]}`}>{KINDS[rule.kind][0]}</span>
          {rule.trial && <span class="badge info">On trial</span>}
          {rule.internal && <span class="badge">Internal</span>}
          <code>{rule.id}</code>
          {about?.(rule)}
        </div>
      </li>
    ))}
  </ol>
)

interface Row {
  tool?: string
  ruleBook?: string
  rules?: AppliedRule[]
}

/** The rules as they read when an audit row was written, and what each of them made of it. */
export function RulesInForce({ of: { tool, ruleBook, rules = [] } }: { of: Row }): VNode {
  const books = useLoad(() => api('GET /staff/rule-books', { query: { tool, ruleBook } }), [tool, ruleBook])
  const resultOf = ({ id }: WrittenRule): VNode | undefined => {
    const applied = rules.find((rule) => rule.id === id)
    return applied && <strong>{RESULTS[applied.result]}</strong>
  }
  return (
    <section>
      <h3>Rules in force at the time</h3>
      <Loaded from={books}>
        {({ items: [book] }) =>
          book?.intact ? (
            <RuleList of={book.rules} about={resultOf} />
          ) : (
            <Note tone="bad">The stored texts of these rules have been {book ? 'altered' : 'removed'}.</Note>
          )
        }
      </Loaded>
    </section>
  )
}
