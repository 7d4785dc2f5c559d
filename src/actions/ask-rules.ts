// Asks a tool's business rules about a call. A proposal and the last check ask the same ones, but for those on trial.
import { Refusal } from '../base/refusal.js'
import { STAND_INS } from '../contract/stand-ins.js'
import { type Finding, type Needs, NO_NEEDS } from '../rules/findings.js'
import { asCode } from '../state/audit-row.js'
import { Denial } from '../tools/define.js'
import { invoke } from '../tools/invoke.js'
import { type Shown, toShown } from '../tools/preview.js'
import { type Rule, textIn } from '../tools/rules.js'
import type { Callback } from '../tools/tool.js'
import { consult, contextOf, forModel, type Subject, toToolRefusal } from './consult.js'
import { databaseRefusal } from './database-refusals.js'
import type { ActionServices } from './services.js'

/** One round of asking. What it finds is kept here, since a refusal needs it as much as an answer does. */
export interface Hearing {
  /** Whether the rules on trial are asked too. */
  readonly withTrials: boolean
  readonly findings: Finding[]
}

export const newHearing = (withTrials = false): Hearing => ({ withTrials, findings: [] })

export interface Proposal extends Shown {
  needs: Needs
}

function failureOf(gate: ActionServices, { tool }: Subject, { kind, source }: Rule, error: unknown): Refusal {
  if (kind !== 'deny' || databaseRefusal(tool, error)) return toToolRefusal(gate, tool, source, error)
  gate.report(error, source, tool.name)
  return new Refusal('denied', STAND_INS.authorize_failed, { reason: 'authorize_failed' })
}

/** Resolves to the rule's answer if it must be acted on. A rule on trial is only noted, whatever it does. */
async function ask(
  gate: ActionServices,
  subject: Subject,
  rule: Rule,
  { withTrials, findings }: Hearing
): Promise<{ answer: unknown } | undefined> {
  const { condition, written } = rule
  if (written?.trial && !withTrials) return undefined
  let answer: unknown = true
  try {
    if (condition !== true) answer = await invoke(condition, contextOf(subject), subject.tool.timeoutMs)
  } catch (error) {
    if (written) findings.push({ rule: written, failed: true })
    if (!written?.trial) throw failureOf(gate, subject, rule, error)
    gate.report(error, 'trial', subject.tool.name)
    return undefined
  }
  if (rule.passes(answer)) return undefined
  if (written) findings.push({ rule: written, failed: false })
  return written?.trial ? undefined : { answer }
}

const UNEXPLAINED = new Denial('not_allowed', STAND_INS.not_allowed)

function denialBy({ written }: Rule, answer: unknown, locale: string): Denial {
  if (!written) return answer instanceof Denial ? answer : UNEXPLAINED
  return written.internal ? UNEXPLAINED : new Denial(written.id, textIn(written, locale))
}

/** Throws the first denial. */
export async function authorize(gate: ActionServices, subject: Subject, hearing: Hearing): Promise<void> {
  for (const rule of subject.tool.rules.denials) {
    const objection = await ask(gate, subject, rule, hearing)
    if (!objection) continue
    const { reason, message } = denialBy(rule, objection.answer, subject.locale)
    throw new Refusal('denied', forModel(message), { reason: asCode(reason) })
  }
}

/** What a write would show, and whose agreement it needs. */
export async function buildProposal(gate: ActionServices, subject: Subject, hearing = newHearing()): Promise<Proposal> {
  const { tool } = subject
  const { preview, quote } = await consult(gate, subject, 'preview', tool.preview as Callback, toShown)
  const needs = { ...NO_NEEDS, confirm: tool.risk === 'critical' }
  for (const rule of tool.rules.safeguards) {
    const kind = rule.kind as keyof Needs
    // A written rule is asked even when it can add nothing, because the approver and the audit name it.
    if (needs[kind] && !rule.written) continue
    // Every safeguard includes the user's confirmation.
    if (await ask(gate, subject, rule, hearing)) needs[kind] = needs.confirm = true
  }
  return { preview, quote, needs }
}
