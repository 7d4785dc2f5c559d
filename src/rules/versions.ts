// What becomes of a draft when a deploy changes its tool.
import type { ActionRow } from '../../db/rows.js'
import { unavailable } from '../base/refusal.js'
import type { Tool } from '../tools/tool.js'
import type { Here } from './steps.js'

/** Only a `version` or `policyVersion` that the team has set counts. Any edit changes the default policy version. */
export function isSameVersion(tool: Tool, { facts }: ActionRow): boolean {
  const isPolicyNamed = tool.namesPolicy || facts.namesPolicy
  return tool.version === facts.version && (!isPolicyNamed || tool.policyVersion === facts.policy)
}

/**
 * An instance that started later than this one has made the draft, with another tool than this one has. That is the
 * old side of a rolling deploy, which must neither run the draft nor end it.
 */
export function isFromNewerTool(tool: Tool | undefined, { facts }: ActionRow, startedAt: number): boolean {
  const isAlike = tool?.version === facts.version && tool.policyVersion === facts.policy
  return !isAlike && (facts.instanceStart ?? 0) > startedAt
}

/** Gives the tool that may run this action, or nothing if a deploy has changed it. Refuses on the deploy's old side. */
export function toolFor(here: Here, action: ActionRow): Tool | undefined {
  const tool = here.tools.get(action.tool)
  if (isFromNewerTool(tool, action, here.startedAt))
    throw unavailable(
      'newer_version',
      'This server is being replaced by a newer one. Try again: the action stays open.'
    )
  return tool && isSameVersion(tool, action) ? tool : undefined
}
