import { asRefusal } from '../../audit/refusals.js'
import { offeredTools } from '../../calls/admit.js'
import type { Format } from '../../contract/common.js'
import { loadAsAgent } from '../../identity/sessions.js'
import type { Agent } from '../../identity/tokens.js'
import type { Tool } from '../../tools/tool.js'
import type { AdapterServices } from '../services.js'
import { dialectOf } from './formats/index.js'
import type { ObjectSchema, Shapes, ToolDescription } from './shapes.js'

/** What an open chat session may call. While the database is down, that is the public tools. */
export async function availableTools(gate: AdapterServices, agent: Agent): Promise<Tool[]> {
  try {
    await loadAsAgent(gate, agent)
    return offeredTools(gate, agent)
  } catch (error) {
    if (asRefusal(gate, error).code !== 'unavailable') throw error
    return offeredTools(gate, agent).filter(({ risk }) => risk === 'public')
  }
}

/** Built-in tools, which come last, must not be what makes a provider refuse the request. A team's own are never left out. */
export const withinLimit = (tools: Tool[], max = Number.POSITIVE_INFINITY): Tool[] =>
  tools[max]?.builtIn ? tools.slice(0, max) : tools

function describe({ name, version, description, risk, input, output }: Tool): ToolDescription {
  return { name, version, description, risk, input: input as ObjectSchema, output }
}

/** The schemas in the answer are the catalogue's own, not copies. */
export async function listTools(
  gate: AdapterServices,
  agent: Agent,
  format: Format | undefined
): Promise<Shapes[Format]['tool'][] | ToolDescription[]> {
  const dialect = format === undefined ? undefined : dialectOf(format)
  const tools = await availableTools(gate, agent)
  return dialect ? dialect.tools(withinLimit(tools, dialect.maxTools)) : tools.map(describe)
}
