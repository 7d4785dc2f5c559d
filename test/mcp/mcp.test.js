import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import t from 'tap'
import { eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { connect, REVISIONS } from './connect.js'

const [CURRENT] = REVISIONS
const store = createStore()
const options = { tools: store.tools, limits: { requestsPerMinute: 20 }, allowedOrigins: ['https://app.example'] }
const { app, gate, user, nobody } = await startApp(t, options)
const address = await app.listen({ host: '127.0.0.1', port: 0 })

async function open(t, revision, options) {
  const ann = user()
  const chat = await ann.chat()
  const order = store.addOrder(ann)
  const client = await connect(t, address, chat.token, revision, options)
  const call = async (name, input = { id: order.id }) =>
    (await client.callTool({ name, arguments: input })).structuredContent
  return { ann, chat, order, client, call }
}

/** One request of the current revision, as it goes over the wire. */
function send(chat, method, params = {}, headers = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': CURRENT,
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { url: {} } }
  }
  return chat.post(
    '/mcp',
    { jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } },
    {
      'mcp-protocol-version': CURRENT,
      'mcp-method': method,
      ...(params.name && { 'mcp-name': params.name }),
      ...headers
    }
  )
}
const idIn = ({ url }) => url.split('/').at(-1)

t.test('a client that does not ask for a stream gets JSON, in both revisions', async (t) => {
  for (const accept of ['application/json', '*/*', 'application/json, text/plain, */*', undefined]) {
    const ann = user()
    const chat = await ann.chat()
    const { id } = store.addOrder(ann, { note: 'one\u2028two\ndata: three' })
    const params = { name: 'setNote', arguments: { id, note: 'a' } }
    const headers = accept && { accept }
    const older = await chat.post('/mcp', { jsonrpc: '2.0', id: 7, method: 'tools/call', params }, headers)
    t.match(older, { status: 200, body: { id: 7 } }, accept)
    t.equal(older.body.result?.structuredContent.output.previous, 'one\u2028two\ndata: three')
    t.match(await send(chat, 'tools/list', {}, headers), { status: 200, body: { result: { tools: Array } } })
  }
})

for (const revision of REVISIONS) {
  t.test(`${revision}: the official client lists tools, annotated by risk, and calls them`, async (t) => {
    const { client, order } = await open(t, revision)
    t.equal(client.getNegotiatedProtocolVersion(), revision)
    t.match(client.getInstructions(), /confirms nothing/)
    const { tools } = await client.listTools()
    t.match(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations])), {
      hours: { readOnlyHint: true, openWorldHint: false },
      reviews: { readOnlyHint: true, openWorldHint: true },
      order: { readOnlyHint: true },
      setNote: { readOnlyHint: false, destructiveHint: true, idempotentHint: false },
      cancel: { readOnlyHint: false, destructiveHint: true },
      request_human: { readOnlyHint: false, destructiveHint: false },
      get_action_status: { readOnlyHint: true }
    })
    const read = await client.callTool({ name: 'order', arguments: { id: order.id } })
    t.match(read, { isError: false, structuredContent: { status: 'succeeded', output: { status: 'paid' } } })
    t.same(JSON.parse(read.content[0].text), read.structuredContent)
    t.match(await client.callTool({ name: 'order' }), {
      isError: true,
      structuredContent: { detail: '/id is required.' }
    })
    await t.rejects(client.callTool({ name: 'teleport' }), { code: -32602 })
  })

  t.test(`${revision}: a draft links to the user’s page, and the model can ask what became of it`, async (t) => {
    const { ann, order, call } = await open(t, revision)
    const { actionId, ...draft } = await call('cancel')
    t.match(draft, { status: 'needs_confirmation', confirmUrl: `${address}/ai/confirm/${actionId}` })
    t.notMatch(JSON.stringify(draft), (await ann.action(actionId)).digest)
    t.same(store.effectsOn(order), [])
    await ann.confirm(actionId)
    t.match(await call('get_action_status', { actionId }), { status: 'succeeded', output: { fee: 5 } })
    t.match(await (await open(t, revision)).call('get_action_status', { actionId }), { code: 'not_found' })
    t.match(await call('get_action_status', { actionId: 'x' }), { code: 'invalid_input' })
  })
}

t.test('the first generation of the official client works too', async (t) => {
  const client = new Client({ name: 'test', version: '1' })
  const errors = []
  client.onerror = (error) => errors.push(error)
  const requestInit = { headers: { authorization: `Bearer ${(await user().chat({ tools: ['hours'] })).token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(`${address}/ai/mcp`), { requestInit }))
  t.same(
    (await client.listTools()).tools.map(({ name }) => name),
    ['hours', 'request_human']
  )
  t.match(await client.callTool({ name: 'hours' }), { structuredContent: { output: { open: '9-17' } } })
  t.same(errors, [])
  await client.close()
})

t.test('a client that opens URLs sends the user to their page, and its call ends with their decision', async (t) => {
  const asked = []
  const onElicit = (request) => ({ action: asked.push(request) && 'accept' })
  const { ann, chat, order, call } = await open(t, CURRENT, { onElicit })
  const decide = async (answer, act) => {
    await eventually(() => asked.length > 0 && gate.actionChanges.listenerCount(chat.id) > 0)
    t.same(store.effectsOn(order), [], 'the client’s "accept" runs nothing')
    t.match(asked[0], { mode: 'url', message: `Confirm or decline: Cancel ${order.id}` })
    await act(idIn(asked.pop()))
    return answer
  }
  t.match(await decide(call('cancel'), (id) => ann.post(`/actions/${id}/decline`)), {
    actionStatus: 'declined',
    effect: 'none'
  })
  t.match(await decide(call('cancel'), ann.confirm), { status: 'succeeded', output: { fee: 5 } })
  t.same(store.effectsOn(order), ['cancel'])
})

t.test('a client is never asked by form, and its "decline" leaves the draft to the user', async (t) => {
  const byForm = await open(t, CURRENT, { elicitation: { form: {} }, onElicit: () => t.fail('asked by form') })
  t.match(await byForm.call('cancel'), { status: 'needs_confirmation', confirmUrl: String })
  const { ann, call } = await open(t, CURRENT, { onElicit: () => ({ action: 'decline' }) })
  t.match(await ann.action((await call('cancel')).actionId), { status: 'needs_confirmation' })
})

t.test('a request state opens only for its own call in its own chat, and never proposes anew', async (t) => {
  const { ann, chat, order } = await open(t, CURRENT)
  const params = { name: 'refund', arguments: { id: order.id, cents: 1 } }
  const { requestState, inputRequests } = (await send(chat, 'tools/call', params)).body.result
  const retry = { ...params, requestState, inputResponses: { confirmation: { action: 'accept' } } }
  await ann.confirm(idIn(inputRequests.confirmation.params))
  for (const [from, changes] of [
    [chat, { requestState: `A${requestState}` }],
    [chat, { arguments: { id: order.id, cents: 100 } }],
    [await ann.chat(), {}]
  ]) {
    t.match((await send(from, 'tools/call', { ...retry, ...changes })).body, { error: { code: -32602 } })
  }
  for (let sent = 0; sent < 2; sent++)
    t.match((await send(chat, 'tools/call', retry)).body.result.structuredContent, { status: 'succeeded' })
  t.same(store.effectsOn(order), ['refund'])
  await ann.delete(`/sessions/${chat.id}`)
  t.match((await send(chat, 'tools/call', retry)).body.result.structuredContent, {
    code: 'unauthenticated',
    effect: 'unknown'
  })
  t.match(await send(chat, 'tools/list'), { status: 401, body: { reason: 'session_closed' } })
})

t.test('a call takes one unit of the rate limit, and past it still gets a result', async (t) => {
  const ann = user()
  const [chat, { id }] = [await ann.chat(), store.addOrder(ann)]
  const codes = []
  for (let page = 0; page < 21; page++) {
    const { body } = await send(chat, 'tools/call', { name: 'order', arguments: { id, page } })
    codes.push(body.result.structuredContent.code)
  }
  t.equal(codes.indexOf('rate_limited'), 20)
  t.match(await send(chat, 'tools/list'), { status: 429 })
})

t.test('the endpoint takes one message, from an agent, from a known origin', async (t) => {
  const chat = await user().chat()
  t.match(await send(nobody, 'tools/list'), { status: 401, headers: { 'www-authenticate': 'Bearer' } })
  t.match(await send(user(), 'tools/list'), { status: 401 })
  t.match(await send(chat, 'tools/list', {}, { origin: 'http://other.example', host: 'other.example' }), {
    status: 403
  })
  t.match(await send(chat, 'tools/list', {}, { origin: 'https://app.example' }), { status: 200 })
  t.match(await chat.post('/mcp', [{ jsonrpc: '2.0', id: 1, method: 'ping' }]), { status: 400 })
  t.match(await chat.post('/mcp', {}), { status: 400 })
  t.match(await chat.get('/mcp'), { status: 405, headers: { allow: 'POST' } })
  t.match(await send(chat, 'subscriptions/listen', { notifications: { toolsListChanged: true } }), {
    status: 200,
    body: /acknowledged/
  })
})

t.test('links use `publicUrl`', async (t) => {
  const behindProxy = await startApp(t, { tools: store.tools, publicUrl: 'https://shop.example/help/' })
  const ann = behindProxy.user()
  const { body } = await send(await ann.chat(), 'tools/call', {
    name: 'cancel',
    arguments: { id: store.addOrder(ann).id }
  })
  t.match(body.result.inputRequests.confirmation.params.url, /^https:\/\/shop\.example\/help\/confirm\/[\w-]{36}$/)
})

t.test('without the optional packages the plugin loads, and MCP says what to install', async (t) => {
  const hide = `export const resolve = (name, context, next) => next(/^(@modelcontextprotocol|ai$)/.test(name) ? './not-installed.js' : name, context)`
  const script = `
    import { register } from 'node:module'
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hide)}`)})
    await import('fastify-toolgate')
    await (await import('#dist/src/adapters/mcp/sdk')).loadSdk().catch((refusal) => console.log(refusal.code, refusal.message))`
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', script])
  t.match(stdout, /^unavailable .*npm install @modelcontextprotocol\/server/)
})
