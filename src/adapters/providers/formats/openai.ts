import { isRecord } from '../../../base/checks.js'
import type { Tool } from '../../../tools/tool.js'
import type { Shapes } from '../shapes.js'
import { openAiInput } from '../strict-mode.js'
import { resultText } from '../wording.js'
import { abnormal, type Dialect, idAt, misshapen, objectsAt, onlyChoice, textAt, toCall, userText } from './dialect.js'

export const MAX_OPENAI_TOOLS = 128

/** OpenAI's own three, and those of compatible servers. */
const NORMAL = ['tool_calls', 'stop', 'function_call', 'eos', 'eos_token', 'stop_sequence', 'tool_use', 'end_turn']

const toFunction = (tool: Tool): Shapes['openai']['tool']['function'] => ({
  name: tool.name,
  description: tool.description,
  ...openAiInput(tool)
})

function isAssistantMessage(message: unknown): message is Record<string, unknown> {
  if (!isRecord(message) || message.function_call) return false
  const isAnthropic = [message.content].flat().some((part) => isRecord(part) && part.type === 'tool_use')
  return !isAnthropic && (message.role === 'assistant' || (message.role === undefined && 'tool_calls' in message))
}

export const chatCompletions: Dialect<'openai'> = {
  maxTools: MAX_OPENAI_TOOLS,
  tools: (tools) => tools.map((tool) => ({ type: 'function', function: toFunction(tool) })),
  read(reply) {
    const choice = isRecord(reply) && 'choices' in reply ? onlyChoice('/choices', reply.choices) : { message: reply }
    if (!isAssistantMessage(choice?.message)) {
      throw misshapen('', 'a Chat Completions assistant message with its calls in `tool_calls`, or the completion')
    }
    const calls = objectsAt('/tool_calls', choice.message.tool_calls ?? []).map((call, index) => {
      const called = isRecord(call.function) ? call.function : {}
      return toCall(idAt(index, call.id), called.name, called.arguments)
    })
    return { calls, stopReason: abnormal([choice.finish_reason], NORMAL) }
  },
  results: (answered) =>
    answered.map(({ id, outcome }) => ({ role: 'tool', tool_call_id: id, content: resultText(outcome) })),
  update: userText
}

export const responses: Dialect<'openai-responses'> = {
  maxTools: MAX_OPENAI_TOOLS,
  tools: (tools) => tools.map((tool) => ({ type: 'function', ...toFunction(tool) })),
  read(reply) {
    const [path, output, status] = isRecord(reply) ? ['/output', reply.output, reply.status] : ['', reply]
    if (!Array.isArray(output)) throw misshapen('', 'a response of the Responses API, or its `output` list')
    const items = objectsAt(path, output)
    const calls = items.flatMap((item, index) => {
      if (textAt(`${path}/${index}/type`, item.type) !== 'function_call') return []
      return toCall(idAt(index, item.call_id), item.name, item.arguments)
    })
    // The status of a hosted tool, such as a search that failed, says nothing about the reply.
    const written = items.filter(({ type }) => type === 'function_call' || type === 'message')
    return { calls, stopReason: abnormal([status, ...written.map((item) => item.status)], ['completed']) }
  },
  results: (answered) =>
    answered.map(({ id, outcome }) => ({ type: 'function_call_output', call_id: id, output: resultText(outcome) })),
  update: userText
}
