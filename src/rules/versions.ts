// What becomes of a draft when a deploy changes its tool.
import type { ActionRow } from '../../db/rows.js'
import { unavailable } from '../base/refusal.js'
import { MINUTE } from '../base/time.js'
import type { Tool } from '../tools/tool.js'
import type { Here } from './steps.js'

/** Only a `version` or `policyVersion` that the team has set counts. Any edit changes the default policy version. */
export function isSameVersion(tool: Tool, { facts }: ActionRow): boolean {
  const isPolicyNamed = tool.namesPolicy || facts.namesPolicy
  return tool.version === facts.version && (!isPolicyNamed || tool.policyVersion === facts.policy)
}

/** Longer than a deploy takes to reach every instance. */
const ROLLOUT_MS = 15 * MINUTE

/**
 * An instance that started later than this one has made the draft, with another tool than this one has. That is the
 * old side of a rolling deploy, which must neither run the draft nor end it. If the versions agree and the new code has
 * not arrived in time, it may have been withdrawn, and the last check decides as after any other edit.
 */
export function isFromNewerTool(tool: Tool | undefined, action: ActionRow, startedAt: number, now: number): boolean {
  if ((action.facts.instanceStart ?? 0) <= startedAt) return false
  if (!tool || !isSameVersion(tool, action)) return true
  return tool.policyVersion !== action.facts.policy && now < action.created + ROLLOUT_MS
}

/** Gives the tool that may run this action, or nothing if a deploy has changed it. Refuses on the deploy's old side. */
export function toolFor(here: Here, action: ActionRow, now: number): Tool | undefined {
  const tool = here.tools.get(action.tool)
  if (isFromNewerTool(tool, action, here.startedAt, now))
    throw unavailable(
      'newer_version',
      'This server is being replaced by a newer one. Try again: the action stays open.'
    )
  return tool && isSameVersion(tool, action) ? tool : undefined
}
