import { join } from 'node:path'
import { Type } from '@sinclair/typebox'
import t from 'tap'
import { findFaults } from '#dist/src/cli/checks/findings'
import { compileTool } from '#dist/src/tools/tool'
import { runCommand, SHOP_TOOLS } from './command.js'
import { toolWith } from './faulty-tools.js'

const FAULTY = join(import.meta.dirname, 'faulty-tools.js')
const text = (options) => Type.String({ maxLength: 200, ...options })
const found = (...tool) => findFaults([compileTool(toolWith(...tool))]).map(({ rule, path }) => `${rule} ${path}`)

t.test('each risky schema is flagged, with its path', async (t) => {
  const tree = Type.Recursive((node) => Type.Object({ label: Type.String(), next: Type.Optional(node) }))
  const cases = [
    [{ a: Type.String() }, 'unbounded-string input.a'],
    [{ a: Type.String({ pattern: '^[a-z]+$' }) }, 'unbounded-string input.a'],
    [{ a: Type.String({ pattern: '[a-z]{3}' }) }, 'unbounded-string input.a'],
    [{ a: Type.String({ pattern: '^a|b$' }) }, 'unbounded-string input.a'],
    [{ a: Type.Union([Type.Null(), Type.String()]) }, 'unbounded-string input.a'],
    [{ a: Type.Array(Type.Object({ b: Type.String() }), { maxItems: 3 }) }, 'unbounded-string input.a[].b'],
    [{ a: Type.Record(Type.String(), Type.String(), { maxProperties: 5 }) }, 'unbounded-string input.a.*'],
    [{ a: Type.Record(Type.String(), Type.Integer()) }, 'unbounded-record input.a'],
    [{ a: { type: 'object', additionalProperties: { type: 'integer' } } }, 'unbounded-record input.a'],
    [{ a: Type.Array(Type.Integer()) }, 'unbounded-array input.a'],
    [{ a: Type.Unknown() }, 'free-form-value input.a'],
    [{ a: { type: 'object' } }, 'free-form-value input.a'],
    [{ a: Type.Boolean({ default: 'false' }) }, 'invalid-default input.a'],
    [{ rawSQL: text() }, 'free-form-sql input.rawSQL'],
    [{ query: text({ description: 'A PostgreSQL query.' }) }, 'free-form-sql input.query'],
    [{ command: text() }, 'free-form-shell input.command'],
    [{ cmd: text() }, 'free-form-shell input.cmd'],
    [{ code: text({ description: 'Python to evaluate.' }) }, 'free-form-shell input.code'],
    [{ callback_url: text({ pattern: '^https://' }) }, 'free-form-url input.callback_url'],
    [{ imageURLs: Type.Array(text(), { maxItems: 2 }) }, 'free-form-url input.imageURLs[]'],
    [{ page: text({ format: 'uri' }) }, 'free-form-url input.page'],
    [{ user_id: Type.Integer() }, 'names-user input.user_id'],
    [{ filter: Type.Object({ tenantID: text() }) }, 'names-user input.filter.tenantID'],
    [{ approved: Type.Boolean() }, 'claims-consent input.approved']
  ]
  for (const [properties, finding] of cases) t.same(found(properties), [finding], finding)
  t.same(found({}, { description: 'Long. '.repeat(200) }), ['provider description'])
  t.same(found({}, { output: Type.Object({ row: Type.Any() }) }), ['free-form-output output.row'])
  t.match(found({ tree }), ['unbounded-string input.tree.label'], 'a recursive schema ends')
  const many = Array.from({ length: 129 }, (_, index) => compileTool(toolWith({}, { name: `tool${index}` })))
  t.match(findFaults(many), { length: 1, 0: { rule: 'provider', message: /128 tools/ } })
})

t.test('sound schemas are left alone', async (t) => {
  const sound = {
    size: Type.Union([Type.Literal('s'), Type.Literal('m')], { default: 'm' }),
    day: Type.String({ format: 'date' }),
    zip: Type.String({ pattern: '^(\\d{5}|[A-Z+*]{2,4})$' }),
    point: Type.Tuple([Type.Number(), Type.Number()]),
    query: text({ description: 'Words to search for.' }),
    discountCode: text({ description: 'Runs out in May.' }),
    command: Type.String({ enum: ['start', 'stop'], description: 'What to run.' }),
    url: text({ pattern: '^https://shop\\.example/' }),
    orderId: text(),
    // No provider is offered this name, or this pattern.
    'filter[id]': text(),
    name: text({ pattern: '^\\p{L}+$' })
  }
  t.same(found(sound), [])
  const parts = Type.Intersect([
    Type.Object({ a: text() }),
    Type.Object({ b: Type.Intersect([Type.String(), text()]) })
  ])
  t.same(found({}, { input: parts }), [])
})

t.test('reservations and guests that would not do what was meant are flagged', async (t) => {
  const write = { risk: 'reversible', target: 'self', preview() {}, undo() {} }
  const reserving = { ...write, reserve() {}, release() {} }
  t.same(found({}, { ...reserving, replaces: 'tool' }), ['unused-reservation reserve'])
  t.same(found({}, { ...reserving, confirm: true }), ['piled-reservations reserve'])
  t.same(found({}, { ...reserving, confirm: true, replaces: 'target' }), [])
  const costly = { ...write, cost: () => 1, limits: { userCostPerDay: 5 } }
  t.same(found({}, { ...costly, guests: true }), ['guest-cost limits.userCostPerDay'])
  t.same(found({}, costly), [])
})

t.test('the shop passes, with a row for each tool', async (t) => {
  const { code, stdout } = await runCommand('check', '--config', SHOP_TOOLS)
  t.equal(code, 0)
  t.match(stdout, /^TOOL +RISK +CONFIRMATION +LIMITS +RECOVERY +ACCESS$/m)
  t.match(stdout, /^requestCallback +reversible +sometimes +10 s, sessionCalls 5 +retry, undo +login, guests$/m)
  t.match(stdout, /^bookDelivery +critical +always +10 s +transaction, reservation, undo +login$/m)
  t.match(
    stdout,
    /^refundOrder +critical +always, step-up sometimes, approval sometimes +10 s, userCostPerDay 100000 /m
  )
  t.match(stdout, /Findings: 0\.\n$/)
})

t.test('the commands follow a $ref to the module’s `schemas`', async (t) => {
  const tools = JSON.stringify([toolWith({ note: { $ref: 'note#' } })])
  const module = `export const schemas = { note: { type: 'string' } }
export const tools = ${tools}.map((tool) => ({ ...tool, execute() {} }))`
  const config = join(t.testdir({ 'tools.mjs': module }), 'tools.mjs')
  t.match(await runCommand('check', '--config', config), { code: 1, stdout: 'input.note takes text of any length' })
  t.match(await runCommand('openapi', '--config', config), { code: 0 })
})

t.test('findings exit with 1 until they are ignored; a mistake in the command exits with 2', async (t) => {
  const run = (...args) => runCommand('check', '--config', FAULTY, ...args)
  t.match(await run(), { code: 1, stdout: /^report: input\.sql lets the model write SQL\..* \[free-form-sql\]$/m })
  t.match(await run('--ignore', 'free-form-sql:search,unbounded-string'), {
    code: 1,
    stdout: 'Findings: 1. Ignored: 1.'
  })
  t.match(await run('--ignore', 'free-form-sql:report, unbounded-string'), { code: 0 })
  t.match(await run('--ignore', 'sql'), { code: 2, stderr: '"sql" is not a rule' })
  t.match(await run('--ignore', 'provider:reports'), { code: 2, stderr: '"reports" is not a tool' })
  t.match(JSON.parse((await run('--json')).stdout), {
    tools: [{ name: 'report', risk: 'public' }],
    findings: { length: 2, 1: { tool: 'search', rule: 'unbounded-string', path: 'input.text' } }
  })
})
