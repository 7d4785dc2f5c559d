import type { Tool as McpTool } from '@modelcontextprotocol/server'
import { Type } from '@sinclair/typebox'
import { closeSchema } from '../../base/schema.js'
import { UUID } from '../../contract/common.js'
import type { Agent } from '../../identity/tokens.js'
import type { Tool } from '../../tools/tool.js'
import { portableInput } from '../providers/portable-schema.js'
import { availableTools } from '../providers/tools.js'
import type { AdapterServices } from '../services.js'

/** MCP has no way to add a message to the model's history, so its model asks for an outcome with this tool. */
export const ACTION_STATUS = 'get_action_status'
export const StatusRequest = Type.Object({ actionId: Type.String({ pattern: UUID }) })

const statusTool: McpTool = {
  name: ACTION_STATUS,
  description: 'Find out what became of an action that needed confirmation or approval, or whose outcome was unknown.',
  inputSchema: closeSchema(StatusRequest) as McpTool['inputSchema'],
  annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false }
}

const toMcpTool = (tool: Tool): McpTool => ({
  name: tool.name,
  description: tool.description,
  inputSchema: portableInput(tool) as McpTool['inputSchema'],
  annotations: {
    readOnlyHint: !tool.writes && !tool.builtIn,
    // MCP's `false` promises that a tool only adds. A write that can be undone may still overwrite or delete.
    destructiveHint: tool.writes,
    idempotentHint: !tool.writes,
    openWorldHint: tool.taints
  }
})

/** A team's own tool of that name takes its place. */
export const hasStatusTool = (gate: AdapterServices): boolean => !gate.tools.has(ACTION_STATUS)

export async function listMcpTools(gate: AdapterServices, agent: Agent): Promise<McpTool[]> {
  const tools = await availableTools(gate, agent)
  const mayAct = tools.some(({ writes }) => writes)
  return [...tools.map(toMcpTool), ...(mayAct && hasStatusTool(gate) ? [statusTool] : [])]
}
