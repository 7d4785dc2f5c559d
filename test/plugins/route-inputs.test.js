// The listed route gets exactly the confirmed input. Where it cannot, start-up stops, or there is no draft.
import { randomUUID } from 'node:crypto'
import { Type } from '@sinclair/typebox'
import fc from 'fast-check'
import Fastify from 'fastify'
import fp from 'fastify-plugin'
import toolgate, { routeTool } from 'fastify-toolgate'
import t from 'tap'
import { z } from 'zod'
import { beforeRoutes, RouteTools } from '#dist/plugins/route-tools/index'
import { buildCatalogue } from '#dist/src/tools/catalogue'
import { JWT_SECRET, person } from '../support/app.js'
import { freshDatabase } from '../support/database.js'

const Optional = (schema) => Type.Optional(schema)
const [Text, Count] = [Type.String(), Type.Integer()]
const preview = ({ input }) => ({ title: JSON.stringify(input) })
const write = (route, name, more) =>
  routeTool(route, { name, version: '1', description: 'A route.', risk: 'critical', target: 'self', preview, ...more })

const handled = []
const handler = (route) => (request) => {
  const { params, query, body, host, protocol } = request
  handled.push({ route, params: { ...params }, query: { ...query }, body, origin: `${protocol}://${host}` })
  return {}
}
/** As fastify-type-provider-zod validates. */
const withZod = (schema) => ({
  schema,
  validatorCompiler:
    ({ schema }) =>
    (given) => {
      const { data, error } = schema.safeParse(given)
      return error ? { error } : { value: data }
    }
})

const database = await freshDatabase()
const app = Fastify({ rewriteUrl: ({ url }) => url.replace(/^\/posts\/0$/, '/posts/old') })
t.teardown(async () => {
  await app.close()
  await database.drop()
})
app.post('/posts/*', handler('outside'))
await app.register(async (scope) => {
  await scope.register(toolgate, {
    prefix: '/ai',
    publicUrl: 'https://shop.example/ai',
    auth: { jwt: { secret: JWT_SECRET }, refresh: (principal) => principal },
    ...database.options,
    tools: [
      write('DELETE /cart', 'clear'),
      write('DELETE /cart', 'clearAny', { input: Type.Object({ ids: Type.Unknown() }) }),
      write('PATCH /files/:name', 'rename', { input: ['name', 'body.name'] }),
      write('PATCH /files/:name', 'touch', { input: ['name'] }),
      write('PATCH /tasks', 'assign'),
      write('PATCH /tasks', 'tag', { input: Type.Object({ tag: Text }) }),
      write('POST /slash', 'bare'),
      write('POST /slash/', 'slashed'),
      write('POST /posts/:id(^\\d+$)', 'post'),
      write('POST /pages/:slug', 'page'),
      write('POST /orders', 'order'),
      write('POST /flags', 'flag')
    ]
  })
  const querystring = Type.Object({
    ids: Optional(Type.Array(Text)),
    tags: Type.Array(Text, { default: [] }),
    before: Optional(Type.Union([Count, Type.Null()])),
    where: Optional(Type.Object({ sku: Text }))
  })
  scope.delete('/cart', { schema: { querystring } }, handler('cart'))
  scope.patch('/files/:name', { schema: { body: Type.Object({ name: Optional(Text) }) } }, handler('file'))
  const nullable = { to: Optional(Type.Union([Count, Type.Null()])), due: Optional(Type.Union([Type.Null(), Count])) }
  scope.patch('/tasks', { schema: { body: Type.Object(nullable, { additionalProperties: false }) } }, handler('task'))
  for (const url of ['/slash', '/slash/', '/posts/:id(^\\d+$)', '/pages/:slug', '/pages/:slug(^\\d+$)'])
    scope.post(url, handler(url))
  scope.post('/slash', { constraints: { host: /^localhost/ } }, handler('twin'))
  const body = z.object({
    id: z.uuid().default(() => randomUUID()),
    lines: z.array(z.object({ id: z.uuid().default(() => randomUUID()) })).default([]),
    gift: z.boolean().default(false),
    cents: z
      .number()
      .transform((euros) => euros * 100)
      .prefault(1),
    code: z
      .string()
      .regex(/^[a-z]+$/i)
      .optional(),
    country: z
      .string()
      .toUpperCase()
      .regex(/^[A-Z]{2}$/)
      .refine((code) => code !== 'XX', 'is no country')
      .optional()
  })
  scope.post('/orders', withZod({ body }), handler('order'))
  const flags = z.object({ force: z.coerce.boolean().optional(), ids: z.array(z.string()).optional() })
  scope.post('/flags', withZod({ querystring: flags }), handler('flag'))
})
await app.ready()

/** Proposes a write and confirms it: what was shown and what the route got, or else the refusal. */
async function run(name, input) {
  const user = person(app)
  const { body } = await (await user.chat()).call(name, input)
  if (!body.preview) return body
  const { body: ended } = await user.confirm(body.actionId)
  return { shown: JSON.parse(body.preview.title), ended, ...handled.pop() }
}
const offered = async (name) =>
  (await (await person(app).chat()).get('/tools')).body.tools.find((tool) => tool.name === name).input
const invalid = (detail) => ({ code: 'invalid_input', actionId: undefined, detail })
const noAddress = (detail = String) => ({ reason: 'invalid_address', actionId: undefined, detail })

t.test('what a query cannot carry is not offered, and makes no draft', async (t) => {
  const { properties } = await offered('clear')
  t.same(Object.keys(properties), ['ids', 'tags', 'before'])
  t.same(properties.before, { anyOf: [{ type: 'integer' }] })
  t.match(await run('clear', { ids: [] }), invalid(/^\/ids must NOT have fewer than 1/))
  t.match(await run('clearAny', { ids: [] }), noAddress(/ids must not be empty/))
  for (const ids of [null, { a: 1 }, [[]], ['a', null]])
    t.match(await run('clearAny', { ids }), noAddress(/ids must be text/))
  const { shown, query } = await run('clear', { ids: ['a'], before: null })
  t.same([shown, query], Array(2).fill({ ids: ['a'], tags: [] }))
})

t.test('any query that makes a draft arrives as it was shown', async (t) => {
  const list = fc.array(fc.constantFrom('', 'a', '1', 'a,b', '&tags=x', '+ %'), { maxLength: 3 })
  const inputs = fc.record(
    { ids: list, tags: list, before: fc.option(fc.integer()) },
    { requiredKeys: [], noNullPrototype: true }
  )
  const holds = fc.asyncProperty(inputs, async (input) => {
    const { shown, query, code } = await run('clear', input)
    return input.ids?.length === 0 ? code === 'invalid_input' : t.same(query, shown)
  })
  await t.resolves(fc.assert(holds, { seed: 1, numRuns: 15 }))
})

t.test('a name in both the path and the body is two fields', async (t) => {
  t.match(await run('rename', { name: 'old', 'body.name': 'new' }), { params: { name: 'old' }, body: { name: 'new' } })
  t.strictSame((await run('touch', { name: 'old' })).body, {})
})

t.test('a value that the route’s validator would change or drop makes no draft', async (t) => {
  t.match(await run('assign', { to: null }), invalid('/to would be read as 0'))
  t.strictSame((await run('assign', { to: 0, due: null })).body, { to: 0, due: null })
  t.match(await run('tag', { tag: 'a' }), invalid('/tag would be dropped'))
  t.match(await run('flag', { force: false }), invalid('/force would be read as true'))
  t.match(await run('flag', { ids: ['a'] }), invalid('/ids is not valid: Invalid input: expected array'))
  t.same((await run('flag', { force: true, ids: ['a', 'b'] })).query, { force: true, ids: ['a', 'b'] })
})

t.test('the listed route runs, not its twin, and sees the public address', async (t) => {
  t.match(await run('bare', {}), { route: /^\/slash$/, origin: 'https://shop.example' })
  t.match(await run('slashed', {}), { route: '/slash/' })
})

t.test('a value that leads to a sibling, or out of the plugin’s scope, reaches no handler', async (t) => {
  t.match(await run('post', { id: 'all' }), noAddress())
  t.match(await run('page', { slug: '7' }), noAddress())
  t.match(
    await run('post', { id: '0' }),
    { ended: { reason: 'invalid_address', effect: 'none' }, route: undefined },
    'rewritten'
  )
  t.match(await run('post', { id: '7' }), { params: { id: '7' } })
})

t.test('a Zod route draws its defaults for each call, and they are what was confirmed', async (t) => {
  const [first, second] = [await run('order', { lines: [{}, {}] }), await run('order', {})]
  const ids = [first.body.id, ...first.body.lines.map(({ id }) => id), second.body.id]
  t.equal(new Set(ids).size, 4)
  t.same(first.shown, { lines: first.body.lines, id: first.body.id, gift: false, cents: 1 })
  t.equal(first.body.cents, 100)
  const { id, gift } = (await offered('order')).properties
  t.same([id.default, gift.default], [undefined, false], 'no model is shown a drawn id')
})

t.test('a Zod route’s own rules judge its text, and its transforms run once', async (t) => {
  t.match(await run('order', { code: 'AbC', country: 'fi', cents: 2 }), {
    body: { code: 'AbC', country: 'FI', cents: 200 }
  })
  t.match(await run('order', { code: 'a1' }), invalid(/^\/code is not valid/))
  t.match(await run('order', { country: 'xx' }), invalid('/country is not valid: is no country'))
})

t.test('a NUL is refused before the route can fail on it', async (t) => {
  t.match(await run('rename', { name: 'a', 'body.name': 'b\0' }), invalid('/body.name holds a NUL character'))
})

t.test('a route that could not get its input stops start-up', async (t) => {
  // The plugin's own steps, without opening a database for each case.
  const plugin = fp(
    async (host, { tools }) => new RouteTools(host, tools, buildCatalogue(beforeRoutes(tools)), host.log)
  )
  const start = async (tool, declare, { early, ...options } = {}) => {
    const host = Fastify(options)
    if (!early) await host.register(plugin, { tools: [tool] })
    declare((url, route = {}) => host.post(url, route, () => ({})))
    if (early) host.register(plugin, { tools: [tool] })
    await host.ready().finally(() => host.close())
  }
  const withSchema = (schema) => (post) => post('/a/:id', { schema })
  const withTwin = (host) => (post) => post('/a/:id').post('/a/:id', { constraints: { host } }, () => ({}))
  const tool = (more) => write('POST /a/:id', 'x', more)
  const whole = tool({ input: Type.Object({ id: Text }), output: Type.Object({}) })
  const where = Type.Object({ where: Type.Object({ sku: Text }) })
  for (const [message, ...given] of [
    ['requires the header "X-Tenant"', tool(), withSchema({ headers: Type.Object({ 'X-Tenant': Text }) })],
    ['"where" in its address, which cannot carry an object', tool(), withSchema({ querystring: where })],
    ['list "id" for the first, and "body.id"', tool(), withSchema({ body: Type.Object({ id: Text }) })],
    ['requires "body.id"', tool({ input: ['id'] }), withSchema({ body: Type.Object({ id: Text }) })],
    ['the app has no route POST /a/:id', tool(), (post) => post('/a/:id/')],
    ['a twin of its route with a host constraint', tool(), withTwin(/local/)],
    ['a twin of its route with a host constraint', whole, withTwin('localhost'), { early: true }],
    ['routes for a pattern of hosts', whole, withTwin(/local/), { early: true }]
  ]) {
    await t.rejects(start(...given), { message }, message)
  }
  await t.resolves(start(tool(), withSchema({ headers: Type.Object({ 'Idempotency-Key': Text }) })))
  await t.resolves(start(tool(), (post) => post('/a/:id/'), { routerOptions: { ignoreTrailingSlash: true } }))
})
