import { Type } from '@sinclair/typebox'
import { FORMATS, oneOf } from './common.js'
import { endpoint } from './endpoint.js'
import { ChatEvent } from './handoffs.js'
import { Outcome } from './outcome.js'

/** Room for 32 inputs of 64 KiB, written as JSON text within JSON. */
const MAX_MESSAGE_BYTES = 4 * 1024 * 1024
const CURSOR = '^[0-9]{1,15}$'

const format = oneOf(FORMATS, { description: 'The provider’s API.' })
const providerObjects = (description: string) =>
  Type.Array(Type.Unsafe<object>({ type: 'object', additionalProperties: true }), { description })
const forAgent = { who: 'agent', tag: 'Models' } as const

export const UpdateRequest = Type.Object({
  format,
  after: Type.Optional(
    Type.String({ pattern: CURSOR, description: 'The `next` of the last answer. Absent: from the beginning.' })
  ),
  wait: Type.Optional(
    Type.Integer({ minimum: 0, maximum: 60, description: 'Seconds to wait for news if there is none yet.' })
  )
})

export const listTools = endpoint({
  ...forAgent,
  method: 'GET',
  path: '/tools',
  summary: 'List the tools of this chat session',
  description: 'Without `format`, each is `{ name, version, description, risk, input, output }`.',
  query: Type.Object({ format: Type.Optional(format) }),
  responses: {
    200: Type.Object({ tools: providerObjects('Send as the `tools` of a request to the model.') }, { $id: 'ToolList' })
  }
})

export const getPromptLines = endpoint({
  ...forAgent,
  method: 'GET',
  path: '/prompt-lines',
  summary: 'Get the lines to add to the model’s system prompt',
  responses: { 200: Type.Object({ lines: Type.Array(Type.String()) }, { $id: 'PromptLines' }) }
})

export const runCalls = endpoint({
  ...forAgent,
  method: 'POST',
  path: '/calls',
  summary: 'Answer every tool call in a model’s reply',
  description: 'Each call gets one result, also when it is refused. Reads run together, and writes in order.',
  body: Type.Object(
    { format, message: Type.Unknown({ description: 'The model’s reply, as the provider sent it.' }) },
    {
      $id: 'ModelReply',
      examples: [
        {
          format: 'openai',
          message: {
            role: 'assistant',
            tool_calls: [{ id: 'call_1', type: 'function', function: { name: 'request_human', arguments: '{}' } }]
          }
        }
      ]
    }
  ),
  bodyLimit: MAX_MESSAGE_BYTES,
  takesIdempotencyKey: true,
  countsCalls: true,
  responses: {
    200: Type.Object(
      {
        messages: providerObjects('Append to the history, after the model’s reply.'),
        outcomes: Type.Array(Outcome, { description: 'One for each call, in the order of the calls.' }),
        stopReason: Type.Optional(
          Type.String({
            description: 'The provider’s reason, if the reply did not end normally. None of its calls has then run.'
          })
        )
      },
      { $id: 'CallResults' }
    )
  }
})

export const readUpdates = endpoint({
  ...forAgent,
  method: 'GET',
  path: '/updates',
  summary: 'Tell the model what became of its actions, and the chat what staff do',
  query: UpdateRequest,
  responses: {
    200: Type.Object(
      {
        messages: providerObjects('Append to the history. Empty if there is no news.'),
        events: Type.Array(ChatEvent, { description: 'For the chat’s backend, oldest first.' }),
        next: Type.String({ pattern: CURSOR, description: 'Keep it with the history, and send it as `after`.' })
      },
      { $id: 'Updates' }
    )
  }
})

const jsonRpc = Type.Unknown({ description: 'One JSON-RPC message.' })

export const mcp = endpoint({
  ...forAgent,
  method: 'POST',
  path: '/mcp',
  summary: 'Speak the Model Context Protocol',
  description: 'Streamable HTTP without sessions, in the revisions 2026-07-28 and 2025-11-25. Use an MCP client.',
  body: jsonRpc,
  // Above the input's own limit, so that an input past it gets a tool result.
  bodyLimit: 1024 * 1024,
  takesIdempotencyKey: true,
  countsCalls: true,
  responses: { 200: jsonRpc },
  produces: ['application/json', 'text/event-stream']
})
