// What the providers answer 400 to, after their API references. Each check throws on the first fault.
import assert from 'node:assert/strict'

const NAME = /^[A-Za-z_][\w-]{0,63}$/
const STRICT_KEYWORDS = new Set([
  'type',
  'description',
  'enum',
  'anyOf',
  '$ref',
  '$defs',
  'properties',
  'required',
  'additionalProperties',
  'items',
  'minItems',
  'maxItems',
  'pattern',
  'format',
  'multipleOf',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum'
])

function checkNode(node, strict) {
  const types = [node.type].flat()
  if (types.includes('array')) assert.equal(typeof node.items, 'object', 'an array needs items')
  for (const pattern of [node.pattern ?? '', ...Object.keys(node.patternProperties ?? {})])
    assert.doesNotMatch(pattern, /\(\?<?[=!]|\\p\{/, 'a pattern with a lookaround or a Unicode property')
  if (strict) {
    for (const keyword of Object.keys(node)) assert.ok(STRICT_KEYWORDS.has(keyword), `strict mode has no ${keyword}`)
    assert.ok(node.type ?? node.anyOf ?? node.$ref, 'a schema needs a type')
    if (types.includes('object')) {
      assert.equal(node.additionalProperties, false)
      assert.deepEqual(node.required, Object.keys(node.properties))
    }
  }
  const children = [node.properties, node.$defs, node.anyOf].flatMap((group) => Object.values(group ?? {}))
  for (const child of [...children, ...(node.items ? [node.items] : [])]) checkNode(child, strict)
}

function checkTool(name, schema, strict) {
  assert.match(name, NAME)
  assert.equal(schema.type, 'object')
  for (const keyword of ['anyOf', 'oneOf', 'allOf', 'enum', 'not'])
    assert.ok(!(keyword in schema), `${keyword} at the root`)
  for (const field of Object.keys(schema.properties)) assert.match(field, /^[a-zA-Z0-9_.-]{1,64}$/)
  checkNode(schema, strict)
}

function checkFunction({ name, parameters, strict }) {
  assert.equal(typeof strict, 'boolean')
  checkTool(name, parameters, strict)
}

export const checkTools = {
  openai: (tools) => tools.forEach((tool) => checkFunction(tool.function)),
  'openai-responses': (tools) => tools.forEach(checkFunction),
  anthropic: (tools) =>
    tools.forEach(({ name, input_schema, strict }) => {
      if (strict) assert.doesNotMatch(JSON.stringify(input_schema), /"(minimum|maximum|minLength|maxLength)":/)
      checkTool(name, input_schema)
    }),
  gemini: ([{ functionDeclarations }]) =>
    functionDeclarations.forEach((tool) => checkTool(tool.name, tool.parametersJsonSchema))
}

/** For providers whose next message must hold exactly the results of the last one's calls. */
function checkPairs(messages, callsIn, resultsIn) {
  let open = []
  for (const message of messages) {
    assert.deepEqual(resultsIn(message), open, 'the results must answer the calls of the message before')
    open = callsIn(message)
    if (resultsIn(message).length > 0) assert.equal(message.role, 'user')
  }
  assert.deepEqual(open, [], 'calls without results')
}

export const checkHistory = {
  openai(messages) {
    let open = []
    for (const message of messages) {
      if (message.role === 'tool') {
        assert.ok(open.includes(message.tool_call_id), 'a tool message must answer an open call')
        assert.equal(typeof message.content, 'string')
        open = open.toSpliced(open.indexOf(message.tool_call_id), 1)
      } else {
        assert.deepEqual(open, [], 'calls without results')
        assert.ok(['system', 'developer', 'user', 'assistant'].includes(message.role))
        open = (message.tool_calls ?? []).map(({ id }) => id)
      }
    }
    assert.deepEqual(open, [], 'calls without results')
  },
  'openai-responses'(items) {
    const open = new Set()
    for (const item of items) {
      if (item.type === 'function_call') open.add(item.call_id)
      else if (item.type === 'function_call_output') assert.ok(open.delete(item.call_id), 'an output without a call')
      else assert.ok(item.role ?? item.type === 'reasoning', 'an unknown item')
    }
    assert.equal(open.size, 0, 'calls without results')
  },
  anthropic(messages) {
    const blocks = (type, field) => (message) =>
      [message.content].flat().flatMap((block) => (block.type === type ? block[field] : []))
    for (const { role, content } of messages) assert.ok(['user', 'assistant'].includes(role) && content.length > 0)
    checkPairs(messages, blocks('tool_use', 'id'), blocks('tool_result', 'tool_use_id'))
  },
  gemini(contents) {
    const names = (kind) => (content) => content.parts.flatMap((part) => part[kind]?.name ?? [])
    for (const { role, parts } of contents) assert.ok(['user', 'model'].includes(role) && parts.length > 0)
    checkPairs(contents, names('functionCall'), names('functionResponse'))
  }
}
