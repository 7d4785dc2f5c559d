import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { CatalogueEntry } from '../../../../contract/operations.js'
import type { RuleResult, WrittenRule } from '../../../../contract/rules.js'
import type { Statistics } from '../../../../contract/statistics.js'
import { api } from '../api.js'
import { count, duration, number, words } from '../format.js'
import { callsIn, Figure } from '../parts/figures.js'
import { Badge, Empty, Facts, Page } from '../parts/layout.js'
import { Failure, Loaded, useLoad } from '../parts/load.js'
import { periodOf } from '../parts/period.js'
import { RuleList } from '../parts/rules.js'
import { Json, Text } from '../parts/text.js'
import { may, type ViewProps } from '../staff.js'

const limitName = (key: string): string => words(key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`))

const needed = ({ unwrittenRules }: CatalogueEntry, need: CatalogueEntry['approval']): string =>
  need === 'sometimes' && unwrittenRules.every((field) => field === 'authorize') ? 'By the rules below' : words(need)

const NEVER_APPLIED = { enforced: 0, wouldChange: 0, noChange: 0, failed: 0 }

/** How often a rule applied. One that has been both tried and enforced in the period says both. */
function TimesApplied({ tool, rule, figures }: { tool: string; rule: WrittenRule; figures: Statistics }): VNode {
  const times = figures.rules.find((one) => one.tool === tool && one.id === rule.id) ?? NEVER_APPLIED
  const parts: [isShown: unknown, before: string, count: number, result: RuleResult][] = [
    [!rule.trial || times.enforced, 'Applied to', times.enforced, 'enforced'],
    [rule.trial || times.wouldChange, 'Would have changed', times.wouldChange, 'would_change'],
    [times.noChange, 'Would have added nothing to', times.noChange, 'no_change'],
    [times.failed, 'Its code failed on', times.failed, 'failed']
  ]
  const toCalls = callsIn(figures, undefined)
  return (
    <span class="times-applied">
      {parts.map(
        ([isShown, before, total, ruleResult]) =>
          Boolean(isShown) && (
            <>
              {before}{' '}
              <Figure of={total} as={(n) => count(n, 'call')} href={toCalls({ tool, rule: rule.id, ruleResult })} />.{' '}
            </>
          )
      )}
    </span>
  )
}

const Tool = ({ tool, figures }: { tool: CatalogueEntry; figures: Statistics | undefined }): VNode => (
  <article class="panel">
    <header class="heading">
      <h2>
        <code>{tool.name}</code>
      </h2>
      <div class="buttons">
        <Badge>{tool.risk}</Badge>
        <Badge>{tool.mode}</Badge>
      </div>
    </header>
    <p>
      <Text>{tool.description}</Text>
    </p>
    <Facts
      inline
      of={[
        [
          'Confirmation',
          tool.risk === 'reversible' && tool.confirmation === 'never' ? 'If escalated' : needed(tool, tool.confirmation)
        ],
        ['Fresh login', needed(tool, tool.stepUp)],
        ['Second person', needed(tool, tool.approval)],
        ['Recovery', words(tool.recovery.join(', '))],
        ['Time-out', duration(tool.timeoutMs)],
        ['Guests', tool.guests ? 'Allowed, with no login' : ''],
        ['Roles', tool.roles.join(', ')],
        ...Object.entries(tool.limits).map(([key, value]): [string, string] => [limitName(key), number(value)])
      ]}
    />
    {tool.rules.length > 0 && (
      <RuleList
        of={tool.rules}
        about={(rule) => figures && <TimesApplied tool={tool.name} rule={rule} figures={figures} />}
      />
    )}
    {tool.unwrittenRules.length > 0 && (
      <p class="muted">
        Decided in code, with no text: <code>{tool.unwrittenRules.join(', ')}</code>
      </p>
    )}
    <Json label="Input and output schemas" value={{ input: tool.input, output: tool.output }} />
    <footer>
      <Facts
        inline
        of={[
          ['Version', <Text>{tool.version}</Text>],
          ['Policy version', <code>{tool.policyVersion}</code>]
        ]}
      />
    </footer>
  </article>
)

export function Tools({ me, query }: ViewProps): VNode {
  const tools = useLoad(() => api('GET /staff/tools'))
  const period = periodOf(query, '7')
  const showsFigures =
    may(me, 'analyst', 'operator', 'admin') && tools.data?.items.some(({ rules }) => rules.length > 0)
  const figures = useLoad(
    async () => (showsFigures ? api('GET /staff/statistics', { query: { from: period.from() } }) : undefined),
    [showsFigures, period.days]
  )
  const [sought, setSought] = useState('')
  const search = (
    <input
      type="search"
      aria-label="Find a tool"
      placeholder="Find a tool"
      onInput={(e) => setSought(e.currentTarget.value)}
    />
  )
  const matches = ({ name, description, rules }: CatalogueEntry): boolean =>
    [name, description, ...rules.flatMap(({ id, text }) => [id, text])]
      .join(' ')
      .toLowerCase()
      .includes(sought.trim().toLowerCase())
  return (
    <Page
      title="Tools"
      about="Everything that the model can ask for, and the rules around each."
      tools={[showsFigures && period.tabs, search]}
    >
      {figures.error !== undefined && <Failure error={figures.error} retry={figures.reload} />}
      <Loaded from={tools}>
        {({ items }) =>
          items.some(matches) ? (
            <div class="columns">
              {items.filter(matches).map((tool) => (
                <Tool key={tool.name} tool={tool} figures={figures.data} />
              ))}
            </div>
          ) : (
            <Empty title="No tool matches" />
          )
        }
      </Loaded>
    </Page>
  )
}
