// Sends every operation of the shop's document as Swagger UI's "Try it out" fills it in. A new one needs nothing here,
// unless its path or its example names a kind of object that `SCENES` does not make.
import t from 'tap'
import { providerRefunds } from '#dist/examples/shop/db/tables'
import { EXAMPLES } from '#dist/plugins/openapi/examples'
import { startShop } from '../examples/start-shop.js'
import { agentClient } from '../support/app.js'

const many = 1_000_000
const limits = { requestsPerMinute: many, sessionsPerMinute: many, userCallsPerDay: many, userWritesPerDay: many }
const shop = await startShop(t, { limits })
const [alice, maria] = [shop.as('alice'), shop.as('maria')]
const document = (await alice.get('/openapi.json')).body
const orders = await Promise.all(['1042', '1017'].map(shop.order))

const resolve = (schema) => (schema.$ref ? document.components.schemas[schema.$ref.split('/').at(-1)] : schema)
const exampleOf = (schema) => resolve(schema).examples?.[0]
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation }))
)

async function action(chat, tool, input) {
  const { actionId } = (await chat.call(tool, { ...exampleOf({ $ref: `${tool}Input` }), ...input })).body
  const { digest } = (await alice.get(`/actions/${actionId}`)).body
  return { id: actionId, actionId, digest }
}
async function confirmed(...call) {
  const draft = await action(...call)
  await alice.confirm(draft.id)
  return draft
}
async function handoff(chat) {
  const { handoffId } = (await chat.post('/handoffs', {})).body
  await maria.post(`/staff/handoffs/${handoffId}/take`, {})
  return { id: handoffId }
}

/** No example can hold a real id or digest. These make the ones that a reader would paste in, by the first path that fits. */
const SCENES = [
  [/approv|reject/, (chat) => confirmed(chat, 'refundOrder', { amountCents: 25_001 })],
  [/undo|staff\/actions\/search/, (chat) => confirmed(chat, 'changeAddress')],
  [/settle/, (chat) => confirmed(chat, 'orderReturnLabel')],
  [/^\/actions|withdraw_draft/, (chat) => action(chat, 'cancelOrder')],
  [/^\/staff\/handoffs\//, handoff],
  [/sessions\/\{id\}/, (chat) => ({ id: chat.id })],
  [/identify/, async () => ({ pseudonym: (await maria.get('/staff/me')).body.pseudonym })]
]

function tokenFor({ operationId, security, description }, chat) {
  const schemes = security.flatMap(Object.keys)
  if (operationId === 'requestHandoff' || !schemes.includes('login')) return chat.token
  return shop.tokenFor(description?.includes('Needs the role') ? 'maria' : 'alice')
}

function bodyOf({ requestBody }, real) {
  if (!requestBody) return undefined
  const example = exampleOf(requestBody.content['application/json'].schema)
  if (example === undefined) throw new Error('Its body has no example, so Swagger UI would make one up.')
  const pasted = new Map([
    [EXAMPLES.Action.actionId, real.actionId],
    [EXAMPLES.Digest.digest, real.digest],
    [EXAMPLES.IdentifySubjectRequest.pseudonym, real.pseudonym]
  ])
  return JSON.stringify(example, (_, value) => pasted.get(value) ?? value)
}

/** Swagger UI fills in any parameter that has an example or a default, and a required one with its first choice. */
function parametersIn(place, { parameters = [] }) {
  const filled = parameters
    .filter((parameter) => parameter.in === place)
    .map(({ name, required, example, schema }) => {
      const choice = required ? resolve(schema).enum?.[0] : undefined
      return [name, example ?? exampleOf(schema) ?? schema.default ?? choice]
    })
  return Object.fromEntries(filled.filter(([, value]) => value !== undefined))
}

async function tryOut(operation) {
  const session = (await alice.post('/sessions', {})).body
  const chat = { ...agentClient(shop.app, session), token: session.token }
  const real = (await SCENES.find(([path]) => path.test(operation.path))?.[1](chat)) ?? {}
  const body = bodyOf(operation, real)
  const query = new URLSearchParams(parametersIn('query', operation))
  const [, answer] = Object.entries(operation.responses).find(([status]) => status.startsWith('2'))
  const response = await fetch(`${shop.url}/ai${operation.path.replace('{id}', real.id)}?${query}`, {
    method: operation.method.toUpperCase(),
    headers: {
      accept: Object.keys(answer.content)[0],
      authorization: `Bearer ${tokenFor(operation, chat)}`,
      origin: shop.url,
      ...parametersIn('header', operation),
      ...(body && { 'content-type': 'application/json' })
    },
    body
  })
  return { status: response.status, text: await response.text(), chat }
}

/** Takes back what an example has changed, so that the next one finds the shop as a reader would. */
async function tidyUp(chat) {
  await maria.put('/staff/modes', { mode: 'live' })
  await maria.post('/staff/revocations', { userId: 'alice', revoked: false })
  await maria.post('/staff/holds', { userId: 'alice', held: false, reason: 'Tried out' })
  for (const { actionId, status } of (await alice.get(`/actions?sessionId=${chat.id}`)).body.items ?? []) {
    if (status === 'accepted') await maria.post(`/staff/actions/${actionId}/settle`, { outcome: 'failed' })
    else if (status.startsWith('needs_')) await alice.post(`/actions/${actionId}/decline`)
  }
  await shop.db.delete(providerRefunds)
  for (const order of orders) await shop.setOrder(order.id, order)
}

t.test('every example succeeds against the shop', async (t) => {
  t.ok(operations.length > 60)
  // So that the logs have a member of staff to find.
  await maria.post('/staff/audit/verify')
  for (const operation of operations) {
    const { status, text, chat } = await tryOut(operation)
    const name = `${operation.method.toUpperCase()} ${operation.path}`
    t.ok(status < 300, `${name}: ${status} ${status < 300 ? '' : text}`)
    // MCP and a model's calls report their failures inside a 200.
    if (/^\/(mcp|calls)$/.test(operation.path))
      t.notMatch(text, /"error":|"isError":true|"status\\?":\\?"refused/, name)
    const optional = (operation.parameters ?? []).filter(({ required }) => !required)
    t.same(parametersIn('query', { parameters: optional }), {}, 'no filter is filled in, which would hide every row')
    await tidyUp(chat)
  }
})
