// 250 real tool schemas from the Berkeley Function Calling Leaderboard (Apache-2.0), each with one real call.
// Usage: node test/data/bfcl.js DATA_FOLDER
import { execFile } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { defineTool } from 'fastify-toolgate'
import t from 'tap'
import { FORMATS, replyOf } from '../providers/support/formats.js'
import { checkTools } from '../providers/support/rules.js'
import { startApp } from '../support/app.js'

const [dataFolder] = process.argv.slice(2)
if (!dataFolder) throw new Error('Usage: node test/data/bfcl.js DATA_FOLDER')
const REDOCLY = fileURLToPath(new URL('../../node_modules/@redocly/cli/bin/cli.js', import.meta.url))

const cases = JSON.parse(readFileSync(join(dataFolder, 'bfcl', 'cases.json'), 'utf8')).map(
  ({ tool, arguments: input }) => ({
    ...tool,
    name: tool.name.replaceAll('.', '-'),
    input
  })
)
const received = []
const tools = cases.map(({ name, description, parameters }) =>
  defineTool({
    name,
    description,
    version: '1',
    risk: 'public',
    input: parameters,
    output: { type: 'boolean' },
    execute: ({ input }) => received.push(input) > 0
  })
)
t.setTimeout(600_000)
const { app, user, nobody } = await startApp(t, { tools })
const openChat = () => app.toolgate.openSession(user().principal)

/** What a model in strict mode writes: every field, with null for those that it leaves out. */
function fill(value, schema) {
  const shape = schema.anyOf?.[0] ?? schema
  if (Array.isArray(value)) return value.map((item) => fill(item, shape.items))
  if (!shape.properties) return value
  return Object.fromEntries(
    Object.entries(shape.properties).map(([name, field]) => [name, name in value ? fill(value[name], field) : null])
  )
}

/** A call under the names that the model is offered: `año_vehiculo` has an alias. */
function asOffered(input, parameters, offered) {
  const [own, names] = [parameters, offered].map(({ properties }) => Object.keys(properties))
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [names[own.indexOf(name)], value]))
}

const ajv = new Ajv2020({ strict: false, validateFormats: false })

/** A call with the defaults that fit their own fields. */
function withDefaults(value, schema = {}) {
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schema.items))
  if (!schema.properties) return value
  const fields = Object.entries(schema.properties).flatMap(([name, field]) => {
    if (name in value) return [[name, withDefaults(value[name], field)]]
    return 'default' in field && ajv.validate(field, field.default) ? [[name, withDefaults(field.default, field)]] : []
  })
  return Object.fromEntries(fields)
}

/** What a small model writes: each parameter that is not text, as text. */
const asText = (input, { properties }) =>
  Object.fromEntries(
    Object.entries(input).map(([name, value]) => [
      name,
      typeof value === 'string' || !properties[name].type ? value : JSON.stringify(value)
    ])
  )

for (const [format, { schemas }] of Object.entries(FORMATS)) {
  t.test(
    `${format}: ${cases.length} schemas export, their calls arrive with their defaults, and an unknown field is refused`,
    async (t) => {
      const listed = await (await openChat()).tools(format)
      checkTools[format](listed)
      const offered = schemas(listed)
      const strict = new Set(
        listed.map((tool) => tool.function ?? tool).flatMap((tool) => (tool.strict ? tool.name : []))
      )
      if (strict.size > 0) t.comment(`${cases.filter(({ name }) => strict.has(name)).length} are strict`)
      for (const { name, input, parameters } of cases) {
        const named = asOffered(input, parameters, offered.get(name))
        const written = strict.has(name) ? fill(named, offered.get(name)) : named
        const calls = [input, written, { ...written, made_up: 1 }, asText(input, parameters)].map((args) => [
          name,
          args
        ])
        const { outcomes } = await (await openChat()).run(format, replyOf(format, calls))
        t.strictSame(
          [ajv.validate(offered.get(name), written), received.splice(0), outcomes[2].errors],
          [
            true,
            Array(3).fill(withDefaults(input, parameters)),
            [{ path: '/made_up', message: 'is not a known field' }]
          ],
          name
        )
      }
    }
  )
}

t.test('the OpenAPI document has a route for each, and is valid', async (t) => {
  const { body } = await nobody.get('/openapi.json')
  t.same(
    cases.filter(({ name }) => !body.paths[`/tools/${name}`]),
    []
  )
  const file = join(t.testdir(), 'openapi.json')
  writeFileSync(file, JSON.stringify(body))
  const env = { ...process.env, REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' }
  await t.resolves(promisify(execFile)(process.execPath, [REDOCLY, 'lint', '--extends=spec', file], { env }))
})
