// What a model got wrong, for the people who tune its prompt. It is the model's text, so it may quote a customer.
import { withoutCutEnd } from '../base/cut.js'
import { MAX_STEP_LENGTH } from '../base/faults.js'
import type { Refusal } from '../base/refusal.js'
import { subschemas } from '../base/schema.js'
import type { Mistake } from '../state/audit-row.js'
import { revealHidden } from '../tools/hidden-text.js'
import type { Tool } from '../tools/tool.js'
import type { Call } from './call.js'

const MAX_PATHS = 3
const MAX_KEPT_LENGTH = 100
/** More is redacted than is kept, so that the cut cannot leave half a value that nothing recognises. */
const MAX_READ_LENGTH = 600

type Redact = (text: string) => Promise<string>

/** `findMaija_Virtanen` as `find Maija Virtanen`. The gate's own marks stay whole. */
const asWords = (name: string): string =>
  name.replace(/(\[REDACTED:\w+\])|[_/]|(?<=\p{Ll})(?=[\p{Lu}\d])/gu, (_, mark?: string) => mark ?? ' ')

/** A value hides in a name as one of its words, so the name is read both as it stands and word by word. */
async function redactName(redact: Redact, name: string): Promise<string> {
  const whole = await redact(name.slice(0, MAX_READ_LENGTH))
  const words = asWords(whole)
  const redacted = words === whole ? words : await redact(words)
  return revealHidden((redacted === words ? whole : redacted.trim()).slice(0, MAX_KEPT_LENGTH))
}

/** A fault's path has only the start of a long name. */
const nameIn = (step: string): string => (step.length < MAX_STEP_LENGTH ? step : withoutCutEnd(step))

/** The team's own field names and small indexes need no redacting, and most paths have nothing else. */
function redactPaths(redact: Redact, { input }: Tool, paths: string[]): Promise<string[]> {
  const fields = new Set(subschemas(input).flatMap(({ properties = {} }) => Object.keys(properties)))
  const isTeams = (step: string): boolean => fields.has(step) || /^\d{0,2}$/.test(step)
  const redactPath = async (path: string): Promise<string> => {
    const steps = path.split('/')
    const foreign = steps.findIndex((step) => !isTeams(step))
    // Below a name that the model chose, the rest is left out.
    if (foreign >= 0) steps.splice(foreign, steps.length, await redactName(redact, nameIn(steps[foreign] as string)))
    return steps.join('/').slice(0, 2 * MAX_KEPT_LENGTH) || '/'
  }
  return Promise.all(paths.map(redactPath))
}

/** Never throws: the refusal is recorded without it if it cannot be redacted. */
export async function mistakeOf(call: Call, { code, extras }: Refusal): Promise<Mistake | undefined> {
  const { gate, agent, found, request } = call
  let redactor: Promise<Redact> | undefined
  const redact: Redact = async (text) =>
    (await (redactor ??= gate.listener.redactorOf(agent.sessionId, agent.principal)))(text)
  const paths = extras.errors?.slice(0, MAX_PATHS).map(({ path }) => path)
  try {
    if (code === 'unknown_tool' && !found) return { madeUpTool: await redactName(redact, String(request.name)) }
    if (code === 'invalid_input' && found && paths) return { invalidFields: await redactPaths(redact, found, paths) }
  } catch {}
  return undefined
}
