// Which fields a route tool has, and where each goes in the route's request.
import { ensure, explaining, isTextList } from '../../src/base/checks.js'
import type { Schema, SharedSchemas } from '../../src/base/schema.js'
import { leaveToLibrary, type PreparedInput, prepareInput, prepareOutput } from '../../src/tools/schemas.js'
import { isStandard } from '../../src/tools/standard-schema.js'
import { isWrite } from '../../src/tools/tool.js'
import type { RouteTool } from './define.js'
import type { Route } from './find.js'
import { carried, fieldsOf, jsonPart, type Part, type PartName, partsOf } from './parts.js'

/** A field of the tool's input. `key` is its name in its part of the request. */
export interface Field {
  name: string
  part: Part
  key: string
}

export interface Layout {
  route: Route
  parts: Record<PartName, Part>
  fields: Field[]
  /** Where a field goes that the route does not declare. */
  rest: Part
  /** Whether the route's answer is the tool's output. */
  answers: boolean
}

const NO_FIELDS = { type: 'object', properties: {} }
const SENT_HEADERS = ['host', 'accept', 'accept-language', 'user-agent']

/** Where two parts of the request share a name, the later one's field is `query.name` or `body.name`. */
function fieldsIn(parts: Part[]): Field[] {
  const fields: Field[] = []
  for (const part of parts) {
    for (const key of Object.keys(part.properties)) {
      fields.push({ part, key, name: fields.some(({ name }) => name === key) ? `${part.name}.${key}` : key })
    }
  }
  return fields
}

/** Every field that a request can carry. */
function everyName(fields: Field[]): string[] {
  // They may be an old and a new name, or one id twice, of which a loader would check only the first.
  const twice = fields.find(({ name, key }) => name !== key)
  ensure(
    !twice,
    `its route has "${twice?.key}" in two parts of its request. In \`input\`, list "${twice?.key}" for the first, ` +
      `and "${twice?.name}" if the model may set the other too.`
  )
  return fields.filter(({ part, key }) => part.required.includes(key) || carried(part, key)).map(({ name }) => name)
}

function schemaOf({ name, part, key }: Field): Schema {
  const schema = carried(part, key)
  ensure(schema, `its route takes "${name}" in its address, which cannot carry an object. Use defineTool.`)
  return schema
}

/** One object of the route's own fields. Where a library wrote one, the library judges its text and fills in its default. */
function routeInput(fields: Field[], names: readonly string[], body: Part): PreparedInput {
  const listed = names.map((name) => {
    const field = fields.find((known) => known.name === name)
    const known = fields.map((known) => known.name).join(', ') || 'none'
    ensure(field, `\`input\` lists "${name}", but its route’s fields are: ${known}.`)
    return field
  })
  const prepare = (change: (schema: Schema, part: Part) => Schema): PreparedInput => {
    const properties = Object.fromEntries(listed.map((field) => [field.name, change(schemaOf(field), field.part)]))
    const required = listed.filter(({ part, key }) => part.required.includes(key)).map(({ name }) => name)
    const { $defs } = change({ $defs: body.schema?.$defs }, body)
    return explaining('`input`', () => prepareInput({ type: 'object', properties, required, $defs }, {}))
  }
  const { enforced } = prepare((schema, { given }) => (isStandard(given) ? leaveToLibrary(schema) : schema))
  return { ...prepare((schema) => schema), enforced }
}

/** Otherwise the user would confirm a request that the route is sure to refuse. */
function ensureNothingMissing(fields: Field[], input: Schema): void {
  const offered = fieldsOf(input).properties
  for (const { name, part, key } of fields) {
    ensure(Object.hasOwn(offered, name) || !isNeeded(part, key), `its route requires "${name}". Add it to \`input\`.`)
  }
}

const isNeeded = ({ required, properties }: Part<string>, key: string): boolean =>
  required.includes(key) && properties[key]?.default === undefined

function ensureHeadersSent(tool: RouteTool, headers: Part<'headers'>, body: Part): void {
  const sent = [
    ...SENT_HEADERS,
    ...(isWrite(tool) ? ['idempotency-key'] : []),
    ...(body.given ? ['content-type', 'content-length'] : [])
  ]
  const missing = headers.required.find((key) => isNeeded(headers, key) && !sent.includes(key.toLowerCase()))
  ensure(
    !missing,
    `its route requires the header "${missing}", which a tool does not send. Make it optional, or use defineTool.`
  )
}

/** A 202 is left out: it is never a result. */
function successSchema({ declared }: Route): Schema | undefined {
  const responses = Object.entries(declared?.options.schema?.response ?? {})
  const successes = responses.filter(([status]) => /^2(?!02)(\d\d|xx)$/i.test(status))
  const withBody = successes.filter(([status, response]) => status !== '204' && jsonPart(response))
  const shared = declared?.scope.getSchemas() ?? {}
  const bodies = withBody.map(([status, response]) =>
    explaining(`its route’s ${status} response`, () => prepareOutput(jsonPart(response) as object, shared).enforced)
  )
  if (bodies.length === 0) return undefined
  const anyOf = withBody.length < successes.length ? [...bodies, { type: 'null' }] : bodies
  return anyOf.length > 1 ? { anyOf } : anyOf[0]
}

/** A tool's schemas and the shape of its request. */
export function layOut(
  tool: RouteTool,
  route: Route,
  shared: SharedSchemas
): { input: PreparedInput; output: object; layout: Layout } {
  const listed = Array.isArray(tool.input) ? (tool.input as string[]) : undefined
  const givenInput = listed ? undefined : tool.input
  ensure(!listed || isTextList(listed), '`input` must be a schema, or a list of the route’s field names.')
  ensure(
    route.declared || (givenInput && tool.output),
    'Fastify shows a route’s schemas only to a plugin that is loaded before it, in the same scope or one above. ' +
      'Await the plugin’s registration before you declare the route, or give `input` and `output` as schemas.'
  )
  const { headers, ...parts } = partsOf(route)
  const body = parts.body.schema
  const isObject = !body || ((body.type === 'object' || body.allOf) && !body.anyOf && !body.oneOf)
  ensure(
    isObject || (givenInput && body.type !== 'array'),
    'its route’s body is not one object. Give `input` as a schema, or use defineTool.'
  )
  ensureHeadersSent(tool, headers, parts.body)

  const fields = fieldsIn(Object.values(parts))
  const input = givenInput
    ? explaining('`input`', () => prepareInput(givenInput, shared))
    : routeInput(fields, listed ?? everyName(fields), parts.body)
  ensureNothingMissing(fields, input.told)

  const output = tool.output ?? successSchema(route)
  ensure(
    output || isWrite(tool),
    'its route declares no success response, so nothing says what the model may see. Give `output`.'
  )
  const rest = body || !['GET', 'DELETE'].includes(route.method) ? parts.body : parts.query
  return { input, output: output ?? NO_FIELDS, layout: { route, parts, fields, rest, answers: output !== undefined } }
}
