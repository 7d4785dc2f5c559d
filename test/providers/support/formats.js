// How each provider writes calls and carries results, written apart from the code under test.
const text = (input) => (typeof input === 'string' ? input : JSON.stringify(input))

/** By format: `reply` turns `{ name, input, id }` calls into a model's reply; `results` gives `{ id, result }` back. */
export const FORMATS = {
  openai: {
    reply: (calls) => ({
      role: 'assistant',
      content: null,
      tool_calls: calls.map(({ id, name, input }) => ({
        id,
        type: 'function',
        function: { name, arguments: text(input) }
      }))
    }),
    results: (messages) =>
      messages.map((message) => ({ id: message.tool_call_id, result: JSON.parse(message.content) })),
    schemas: (tools) => new Map(tools.map(({ function: tool }) => [tool.name, tool.parameters])),
    text: (message) => message.content
  },
  'openai-responses': {
    reply: (calls) => [
      { type: 'reasoning', id: 'rs_1', summary: [] },
      ...calls.map(({ id, name, input }) => ({
        type: 'function_call',
        id: `fc_${id}`,
        call_id: id,
        name,
        arguments: text(input)
      }))
    ],
    results: (messages) => messages.map((item) => ({ id: item.call_id, result: JSON.parse(item.output) })),
    schemas: (tools) => new Map(tools.map((tool) => [tool.name, tool.parameters])),
    text: (message) => message.content
  },
  anthropic: {
    reply: (calls) => ({
      role: 'assistant',
      content: [{ type: 'text', text: 'One moment.' }, ...calls.map((call) => ({ type: 'tool_use', ...call }))]
    }),
    results: ([message]) =>
      message.content.map((block) => ({ id: block.tool_use_id, result: JSON.parse(block.content) })),
    schemas: (tools) => new Map(tools.map((tool) => [tool.name, tool.input_schema])),
    text: (message) => message.content
  },
  gemini: {
    reply: (calls) => ({
      role: 'model',
      parts: calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }))
    }),
    results: ([message]) =>
      message.parts.map(({ functionResponse: { id, response } }) => ({
        id,
        result: response.output ?? response.error
      })),
    schemas: ([{ functionDeclarations }]) =>
      new Map(functionDeclarations.map((tool) => [tool.name, tool.parametersJsonSchema])),
    text: (message) => message.parts[0].text
  }
}

/** A reply with these `[name, input]` calls, whose ids begin at `call_0` as some providers' do in every message. */
export const replyOf = (format, calls) =>
  FORMATS[format].reply(calls.map(([name, input = {}], index) => ({ id: `call_${index}`, name, input })))

/** The records in the messages of `updates`. */
export const recordsIn = (messages, format = 'openai') =>
  messages.flatMap((message) =>
    FORMATS[format]
      .text(message)
      .split('\n')
      .slice(1)
      .map((line) => JSON.parse(line))
  )

/** `succeeded`, `needs_confirmation` and so on, or a refusal's code. */
export const codesOf = (outcomes) => outcomes.map(({ status, code }) => code ?? status)
