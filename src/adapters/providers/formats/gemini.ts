import { isRecord } from '../../../base/checks.js'
import { portableInput } from '../portable-schema.js'
import { toModelResult } from '../wording.js'
import { abnormal, type Dialect, type Fields, misshapen, objectsAt, onlyChoice, toCall } from './dialect.js'

const NORMAL = ['STOP', 'FINISH_REASON_UNSPECIFIED']

// The Python SDK writes its objects out in snake case.
function candidateOf(reply: unknown): Fields {
  if (isRecord(reply) && ['candidates', 'promptFeedback', 'prompt_feedback'].some((key) => key in reply)) {
    // A blocked prompt has no candidate, and a blocked answer no content.
    const { blockReason, block_reason } = (reply.promptFeedback ?? reply.prompt_feedback ?? {}) as Fields
    return onlyChoice('/candidates', reply.candidates ?? []) ?? { finishReason: blockReason ?? block_reason }
  }
  if (isRecord(reply) && (reply.role === 'model' || (reply.role === undefined && 'parts' in reply))) {
    return { content: reply }
  }
  const isCandidate = isRecord(reply) && !reply.role && !reply.message
  if (isCandidate && (reply.finishReason || reply.finish_reason || isRecord(reply.content))) return reply
  throw misshapen('', 'a Gemini response, one candidate, or its `content`')
}

/** One piece of a call whose arguments are streamed. */
const isPiece = (call: Fields): boolean =>
  Boolean(call.willContinue ?? call.will_continue) || [call.partialArgs ?? call.partial_args].flat().some(Boolean)

export const gemini: Dialect<'gemini'> = {
  maxTools: 512,
  tools: (tools) => [
    {
      functionDeclarations: tools.map((tool) => ({
        name: tool.name,
        description: tool.description,
        parametersJsonSchema: portableInput(tool)
      }))
    }
  ],
  read(reply) {
    const { content, finishReason, finish_reason } = candidateOf(reply)
    const parts = objectsAt('/parts', (isRecord(content) ? content.parts : content) ?? [])
    const called = parts.map((part) => part.functionCall ?? part.function_call).filter(isRecord)
    const calls = called.map(({ id, name, args }) => toCall(typeof id === 'string' ? id : '', name, args))
    return {
      calls,
      stopReason: abnormal([finishReason, finish_reason, called.some(isPiece) && 'willContinue'], NORMAL)
    }
  },
  results: (answered) => [
    {
      role: 'user',
      parts: answered.map(({ id, name, outcome }) => ({
        functionResponse: {
          ...(id && { id }),
          name,
          response: { [outcome.status === 'refused' ? 'error' : 'output']: toModelResult(outcome) }
        }
      }))
    }
  ],
  update: (text) => ({ role: 'user', parts: [{ text }] })
}
