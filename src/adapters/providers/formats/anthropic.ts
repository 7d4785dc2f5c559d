import { isRecord } from '../../../base/checks.js'
import { portableInput } from '../portable-schema.js'
import { resultText } from '../wording.js'
import { abnormal, type Dialect, idAt, misshapen, objectsAt, toCall, userText } from './dialect.js'

const NORMAL = ['tool_use', 'end_turn', 'stop_sequence', 'pause_turn']

export const anthropic: Dialect<'anthropic'> = {
  // Without `strict`: that mode has a budget per request which a real catalogue passes.
  tools: (tools) =>
    tools.map((tool) => ({ name: tool.name, description: tool.description, input_schema: portableInput(tool) })),
  read(reply) {
    if (!isRecord(reply) || !reply.content || reply.tool_calls || (reply.role ?? 'assistant') !== 'assistant') {
      throw misshapen('', 'an Anthropic assistant message, with its calls in `content`')
    }
    const blocks = typeof reply.content === 'string' ? [] : objectsAt('/content', reply.content)
    const calls = blocks.flatMap((block, index) => {
      if (block.type !== 'tool_use') return []
      return toCall(idAt(index, block.id), block.name, block.input)
    })
    return { calls, stopReason: abnormal([reply.stop_reason], NORMAL) }
  },
  results: (answered) => [
    {
      role: 'user',
      content: answered.map(({ id, outcome }) => ({
        type: 'tool_result',
        tool_use_id: id,
        content: resultText(outcome),
        is_error: outcome.status === 'refused'
      }))
    }
  ],
  update: userText
}
