import type { FastifyInstance, RouteOptions } from 'fastify'
import { ensure, explaining, isRecord, isTextList } from '../../src/base/checks.js'
import { closeSchema, type Schema, type SharedSchemas } from '../../src/base/schema.js'
import { prepareOutput } from '../../src/tools/schemas.js'
import { isStandard, jsonSchemaOf } from '../../src/tools/standard-schema.js'
import { isWrite } from '../../src/tools/tool.js'
import { parametersOf } from './address.js'
import type { Method, RouteTool } from './define.js'

/** A route as `onRoute` showed it. */
export interface DeclaredRoute {
  url: string
  options: Pick<RouteOptions, 'method' | 'url' | 'schema' | 'constraints'>
  /** Where it was declared, and so which shared schemas it can refer to. */
  scope: FastifyInstance
}

/** Where each field of a tool's input goes in the route's request. */
export interface Layout {
  method: Method
  pattern: string
  parameters: string[]
  inQuery: (field: string) => boolean
  inBody: (field: string) => boolean
  needsBody: boolean
  /** Whether the route's answer is the tool's output. */
  answers: boolean
}

interface Fields {
  properties: Record<string, Schema>
  required: string[]
}

const NO_FIELDS = { type: 'object', properties: {} }

/** A body or a response may be declared for each media type. */
function jsonPart(declared: unknown): unknown {
  if (!isRecord(declared) || !isRecord(declared.content)) return declared
  const { content } = declared as { content: Record<string, { schema?: unknown } | undefined> }
  return (content['application/json'] ?? content['*/*'])?.schema
}

/** An object's fields, with those of the parts of an intersection. */
function fieldsOf(schema: Schema = {}): Fields {
  const parts = [schema, ...(schema.allOf ?? []).map(fieldsOf)]
  return {
    properties: Object.assign({}, ...parts.map(({ properties }) => properties)),
    required: parts.flatMap(({ required = [] }) => required)
  }
}

function pathFields(pattern: string, declared: Fields): Fields {
  const parameters = parametersOf(pattern)
  const text = { type: 'string', minLength: 1 }
  return {
    properties: Object.fromEntries(parameters.map(({ name }) => [name, declared.properties[name] ?? text])),
    required: parameters.filter(({ optional }) => !optional).map(({ name }) => name)
  }
}

/** One object of the listed fields. Where two parts of the request share a name, the first one's schema holds. */
function toInput(parts: Fields[], listed: readonly string[] | undefined): Schema {
  const all = fieldsOf({ allOf: parts.toReversed() as unknown as Schema[] })
  const known = [...new Set(parts.flatMap(({ properties }) => Object.keys(properties)))]
  const names = listed ?? known
  for (const name of names) {
    ensure(
      known.includes(name),
      `\`input\` lists "${name}", but its route’s fields are: ${known.join(', ') || 'none'}.`
    )
  }
  return {
    type: 'object',
    properties: Object.fromEntries(names.map((name) => [name, all.properties[name] as Schema])),
    required: names.filter((name) => all.required.includes(name))
  }
}

/** Otherwise the user would confirm a request that the route is sure to refuse. */
function ensureNothingMissing(parts: Fields[], input: Schema): void {
  const given = fieldsOf(input).properties
  for (const { properties, required } of parts) {
    const missing = required.find((name) => !(name in given) && properties[name]?.default === undefined)
    ensure(!missing, `its route requires "${missing}". Add it to \`input\`.`)
  }
}

/** A 202 is left out: it is never a result. */
function successSchema(responses: unknown, shared: SharedSchemas): Schema | undefined {
  const successes = Object.entries(responses ?? {}).filter(([status]) => /^2(?!02)(\d\d|xx)$/i.test(status))
  const withBody = successes.filter(([status, declared]) => status !== '204' && jsonPart(declared))
  const bodies = withBody.map(([status, declared]) =>
    explaining(`its route’s ${status} response`, () => prepareOutput(jsonPart(declared) as object, shared).enforced)
  )
  if (bodies.length === 0) return undefined
  const anyOf = withBody.length < successes.length ? [...bodies, { type: 'null' }] : bodies
  return anyOf.length > 1 ? { anyOf } : anyOf[0]
}

/** A tool's schemas and the shape of its request. Without `declared`, the route exists, but its schemas are unknown. */
export function layOut(
  tool: RouteTool,
  method: Method,
  pattern: string,
  declared: DeclaredRoute | undefined
): { input: object; output: object; layout: Layout } {
  const listed = Array.isArray(tool.input) ? (tool.input as string[]) : undefined
  const givenInput = listed ? undefined : tool.input
  ensure(!listed || isTextList(listed), '`input` must be a schema, or a list of the route’s field names.')
  ensure(
    declared || (givenInput && tool.output),
    'Fastify shows a route’s schemas only to a plugin that is loaded before it, in the same scope or one above. ' +
      'Await the plugin’s registration before you declare the route, or give `input` and `output` as schemas.'
  )
  const schema = (declared?.options.schema ?? {}) as Record<string, unknown>
  const shared = declared?.scope.getSchemas() ?? {}
  const toJsonSchema = (given: object): Schema =>
    isStandard(given) ? jsonSchemaOf(given, 'input') : closeSchema(given, shared)
  const part = (given: unknown, name: string): Schema | undefined =>
    given ? explaining(`its route’s ${name} schema`, () => toJsonSchema(given)) : undefined
  const body = part(jsonPart(schema.body), 'body')
  ensure(!schema.body || body, 'its route takes no JSON body, which is all that a tool sends.')
  const isObject = !body || ((body.type === 'object' || body.allOf) && !body.anyOf && !body.oneOf)
  ensure(
    isObject || (givenInput && body.type !== 'array'),
    'its route’s body is not one object. Give `input` as a schema, or use defineTool.'
  )

  const inPath = pathFields(pattern, fieldsOf(part(schema.params, 'params')))
  const inQuery = fieldsOf(part(schema.querystring ?? schema.query, 'query'))
  const inBody = fieldsOf(body)
  const parts = [inPath, inQuery, inBody]
  const input = givenInput ?? { ...toInput(parts, listed), ...(body?.$defs && { $defs: body.$defs }) }
  ensureNothingMissing(
    parts,
    explaining('`input`', () => toJsonSchema(input))
  )

  const output = tool.output ?? successSchema(schema.response, shared)
  ensure(
    output || isWrite(tool),
    'its route declares no success response, so nothing says what the model may see. Give `output`.'
  )
  const hasBody = body !== undefined || !['GET', 'DELETE'].includes(method)
  const isUndeclared = (field: string): boolean => parts.every(({ properties }) => !Object.hasOwn(properties, field))
  const layout: Layout = {
    method,
    pattern,
    parameters: Object.keys(inPath.properties),
    inQuery: (field) => Object.hasOwn(inQuery.properties, field) || (!hasBody && isUndeclared(field)),
    inBody: (field) => Object.hasOwn(inBody.properties, field) || (hasBody && isUndeclared(field)),
    needsBody: body !== undefined,
    answers: output !== undefined
  }
  return { input, output: output ?? NO_FIELDS, layout }
}
