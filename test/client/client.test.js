import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { build } from 'esbuild'
import { createClient, orThrow, RequestError } from 'fastify-toolgate/client'
import t from 'tap'
import { startShop } from '../examples/start-shop.js'

const { url, tokenFor, as, order } = await startShop(t)
const baseUrl = `${url}/ai`

t.test('it asks for the token before each request, and a request’s own header wins', async (t) => {
  let userId = 'maria'
  const client = createClient({ baseUrl, token: async () => userId && tokenFor(userId) })
  t.match(await orThrow(client.GET('/staff/me')), { tenantId: 'north' })
  userId = 'tess'
  t.match(await orThrow(client.GET('/staff/me')), { tenantId: 'south' })
  const headers = { Authorization: `Bearer ${tokenFor('maria')}` }
  t.match(await orThrow(client.GET('/staff/me', { headers })), { tenantId: 'north' })
  userId = undefined
  t.match(await client.GET('/staff/me'), { error: { code: 'unauthenticated' }, response: { status: 401 } })
})

t.test('orThrow tells the gate’s refusal from somebody else’s answer', async (t) => {
  const client = createClient({ baseUrl, token: tokenFor('alice') })
  const refusal = await orThrow(client.GET('/actions', { params: { query: { limit: 0 } } })).catch((error) => error)
  t.type(refusal, RequestError)
  t.match(refusal, {
    status: 400,
    message: /^invalid_input: /,
    problem: { effect: 'none', errors: [{ path: '/limit' }] }
  })
  const proxied = createClient({ baseUrl, fetch: async () => new Response('Bad gateway', { status: 502 }) })
  const { status, problem } = await orThrow(proxied.GET('/actions')).catch((error) => error)
  t.strictSame([status, problem], [502, undefined])
})

t.test('it bundles for a browser, with nothing of the server', async (t) => {
  const entryPoints = [fileURLToPath(import.meta.resolve('fastify-toolgate/client'))]
  const { metafile } = await build({ entryPoints, bundle: true, platform: 'browser', write: false, metafile: true })
  t.match(Object.keys(metafile.inputs), { length: 3, 0: /openapi-fetch/, 1: /replies\/texts/ })
})

t.test('the Python example in the docs reads, is refused and proposes', async (t) => {
  const page = readFileSync(new URL('../../docs/sdks.md', import.meta.url), 'utf8')
  const [, program] = /^```python\n(.*?)^```$/ms.exec(page)
  const alice = as('alice')
  const env = { PATH: process.env.PATH, TOOLGATE_URL: baseUrl, AGENT_TOKEN: (await alice.chat()).token }
  const running = promisify(execFile)('python3', ['-c', program], { env })
  const { stdout, code } = await running.catch((error) => (error.code === 'ENOENT' ? error : Promise.reject(error)))
  if (code && !process.env.CI) return t.pass('python3 is not installed', { skip: true })
  t.same(
    stdout.trim().split(/\r?\n/),
    [...program.matchAll(/^print\(.*\) +# (.*)$/gm)].map(([, line]) => line)
  )
  t.equal((await order('1042')).status, 'placed')
  t.match((await alice.get('/actions')).body.items, [{ tool: 'cancelOrder', status: 'needs_confirmation' }])
})
