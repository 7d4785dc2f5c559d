import { ensure } from '../base/checks.js'
import type { SharedSchemas } from '../base/schema.js'
import type { Mode } from '../contract/common.js'
import { type CatalogueEntry, RECOVERIES } from '../contract/operations.js'
import { SAFEGUARDS } from '../contract/rules.js'
import type { ToolDefinition } from './define.js'
import { requestHuman } from './request-human.js'
import { enforcing, type Rule } from './rules.js'
import { compileTool, type Tool } from './tool.js'
import { WITHDRAW_DRAFT, withdrawDraft } from './withdraw-draft.js'

export type Catalogue = ReadonlyMap<string, Tool>

/** A team's tools and the built-in ones, by name. Throws a TypeError for the first that is not valid. */
export function buildCatalogue(definitions: readonly ToolDefinition[], shared?: SharedSchemas): Catalogue {
  ensure(Array.isArray(definitions), '`tools` must be a list of tools made with defineTool.')
  const catalogue = new Map<string, Tool>()
  const tools = [
    ...definitions.map((definition) => compileTool(definition, shared)),
    compileTool(requestHuman, {}, true)
  ]
  for (const tool of tools) {
    const clash = tool.builtIn ? 'is built in' : 'is defined twice'
    ensure(!catalogue.has(tool.name), `tool "${tool.name}" ${clash}. Give yours another name.`)
    catalogue.set(tool.name, tool)
  }
  // A team's own tool of that name takes its place.
  if (tools.some(({ writes }) => writes) && !catalogue.has(WITHDRAW_DRAFT))
    catalogue.set(WITHDRAW_DRAFT, compileTool(withdrawDraft, {}, true))
  return catalogue
}

type Need = CatalogueEntry['confirmation']

function need(rules: Rule[]): Need {
  if (rules.some(({ condition }) => condition === true)) return 'always'
  return rules.length > 0 ? 'sometimes' : 'never'
}

export function describeTool(tool: Tool, mode: Mode): CatalogueEntry {
  const { name, version, policyVersion, ownDescription: description, risk, rules, timeoutMs, input, output } = tool
  const offers = {
    retry: !tool.writes || tool.idempotent,
    transaction: tool.transaction,
    reservation: tool.reserve,
    reconcile: tool.reconcile,
    undo: tool.undo,
    handoff: tool.writes && !tool.undo
  }
  return {
    name,
    version,
    policyVersion,
    description,
    risk,
    mode,
    timeoutMs,
    input,
    output,
    confirmation: risk === 'critical' ? 'always' : need(enforcing(rules, ...SAFEGUARDS)),
    stepUp: need(enforcing(rules, 'stepUp')),
    approval: need(enforcing(rules, 'approval')),
    rules: rules.book?.rules ?? [],
    unwrittenRules: [...rules.denials, ...rules.safeguards]
      .filter(({ written, condition }) => !written && condition !== true)
      .map(({ source }) => source),
    roles: [...(tool.roles ?? [])],
    guests: tool.guests === true,
    limits: { ...tool.limits },
    recovery: RECOVERIES.filter((way) => offers[way])
  }
}
