import type { Format } from '../contract/common.js'
import type { Gate } from '../gate.js'
import { offeredTools } from '../pipeline/admission.js'
import { asRefusal } from '../records/refusals.js'
import { openAsAgent } from '../sessions/lifecycle.js'
import type { Agent } from '../sessions/tokens.js'
import type { Tool } from '../tools/tool.js'
import { dialectOf } from './formats/index.js'
import type { ObjectSchema, Shapes, ToolDescription } from './shapes.js'

/** What an open chat session may call. While the database is down, that is the public tools. */
export async function availableTools(gate: Gate, agent: Agent): Promise<Tool[]> {
  try {
    await openAsAgent(gate, agent)
    return offeredTools(gate, agent)
  } catch (error) {
    if (asRefusal(gate, error).code !== 'unavailable') throw error
    return offeredTools(gate, agent).filter(({ risk }) => risk === 'public')
  }
}

function describe({ name, version, description, risk, input, output }: Tool): ToolDescription {
  return { name, version, description, risk, input: input as ObjectSchema, output }
}

/** The schemas in the answer are the catalogue's own, not copies. */
export async function listTools(
  gate: Gate,
  agent: Agent,
  format: Format | undefined
): Promise<Shapes[Format]['tool'][] | ToolDescription[]> {
  const dialect = format === undefined ? undefined : dialectOf(format)
  const tools = await availableTools(gate, agent)
  return dialect ? dialect.tools(tools) : tools.map(describe)
}
