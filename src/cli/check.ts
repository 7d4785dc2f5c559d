import { ensure } from '../base/checks.js'
import type { CatalogueEntry } from '../contract/operations.js'
import type { RuleKind } from '../contract/rules.js'
import { buildCatalogue, type Catalogue, describeTool } from '../tools/catalogue.js'
import { type Finding, findFaults, RULES } from './checks/findings.js'
import { type Command, EXIT } from './command.js'
import { CONFIG_FLAG, loadConfig } from './command-config.js'
import { table } from './table.js'

const HEADINGS = ['TOOL', 'RISK', 'CONFIRMATION', 'LIMITS', 'RECOVERY', 'ACCESS']

function accessTo({ risk, guests, roles }: CatalogueEntry): string {
  if (risk === 'public') return 'anybody'
  return guests ? 'login, guests' : roles.join(', ') || 'login'
}

function toRow(entry: CatalogueEntry): string[] {
  const { name, risk, confirmation, stepUp, approval, limits, timeoutMs, recovery } = entry
  const further = Object.entries({ 'step-up': stepUp, approval }).filter(([, need]) => need !== 'never')
  return [
    name,
    risk,
    [confirmation, ...further.map((pair) => pair.join(' '))].join(', '),
    [`${timeoutMs / 1000} s`, ...Object.entries(limits).map((pair) => pair.join(' '))].join(', '),
    recovery.join(', '),
    accessTo(entry)
  ]
}

const DOES: Record<RuleKind, string> = {
  deny: 'denies',
  confirm: 'confirmation',
  stepUp: 'step-up',
  approval: 'approval'
}

/** For a review: every rule in the order in which it is written, and the callbacks that decide without a text. */
function toRuleBook({ name, policyVersion, rules, unwrittenRules }: CatalogueEntry): string[] {
  const rows = rules.flatMap(({ id, kind, text, texts, trial, internal }) => {
    const does = [DOES[kind], trial && 'on trial', internal && 'internal'].filter(Boolean).join(', ')
    const lines = texts ? Object.entries(texts).map((pair) => pair.join(': ')) : [text]
    return lines.map((line, index) => (index === 0 ? ['', id, does, line] : ['', '', '', line]))
  })
  const unwritten = unwrittenRules.length > 0 && `  In code, without a text: ${unwrittenRules.join(', ')}`
  const lines = [unwritten, table(rows)].filter(Boolean)
  return lines.length > 0 ? [[`Rules of ${name} (policy ${policyVersion})`, ...lines].join('\n')] : []
}

/** From `names-user:findCustomer,unbounded-array`. A misspelt entry is an error, not a silent no-op. */
function readIgnored(list: string | undefined, catalogue: Catalogue): (finding: Finding) => boolean {
  const entries = (list?.split(',') ?? []).map((entry) => entry.trim().split(':'))
  for (const [rule = '', tool] of entries) {
    ensure(RULES.includes(rule), `--ignore: "${rule}" is not a rule. Use one of: ${RULES.join(', ')}.`)
    ensure(tool === undefined || catalogue.has(tool), `--ignore: "${tool}" is not a tool.`)
  }
  return (finding) => entries.some(([rule, tool = finding.tool]) => rule === finding.rule && tool === finding.tool)
}

const toLine = ({ tool, path, message, rule }: Finding): string =>
  `${tool ? `${tool}: ${path} ` : ''}${message} [${rule}]`

export const check: Command = {
  summary: 'List the tools with their safeguards and rules, and flag risky schemas; needs no database',
  flags: {
    config: { ...CONFIG_FLAG.config, required: true },
    ignore: { value: 'rule[:tool],…', help: 'Findings that you accept' },
    json: { help: 'Print { tools, findings } as JSON' }
  },
  async run({ flags, switches, print }) {
    const { tools, schemas } = await loadConfig({ flags })
    const catalogue = buildCatalogue(tools, schemas)
    const isIgnored = readIgnored(flags.ignore, catalogue)
    const all = findFaults([...catalogue.values()])
    const findings = all.filter((finding) => !isIgnored(finding))
    const entries = [...catalogue.values()].map((tool) => describeTool(tool, 'live'))
    if (switches.has('json')) {
      print(JSON.stringify({ tools: entries.map(({ mode, input, output, ...entry }) => entry), findings }, null, 2))
    } else {
      const ignored = all.length - findings.length
      const total = `Tools: ${entries.length}. Findings: ${findings.length}.${ignored ? ` Ignored: ${ignored}.` : ''}`
      const parts = [
        table([HEADINGS, ...entries.map(toRow)]),
        ...entries.flatMap(toRuleBook),
        findings.map(toLine).join('\n'),
        total
      ]
      print(parts.filter(Boolean).join('\n\n'))
    }
    return findings.length > 0 ? EXIT.faultsFound : EXIT.ok
  }
}
