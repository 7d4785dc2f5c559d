// Visits every operation of the served document, and holds each real answer to what the document declares.
import { Type } from '@sinclair/typebox'
import { ToolError } from 'fastify-toolgate'
import t from 'tap'
import { closeSchema } from '#dist/src/base/schema'
import { validatorFor } from '#dist/src/base/validation'
import { ENDPOINTS } from '#dist/src/contract/index'
import { toolWith } from '../check/faulty-tools.js'
import { client, startApp } from '../support/app.js'

const order = { id: Type.String() }
const write = {
  risk: 'critical',
  output: Type.Object({ at: Type.String() }),
  target: ({ input }) => ({ ref: input.id, tenantId: 'north', ownerId: 'alice', data: {} }),
  preview: ({ input }) => ({ title: `Change ${input.id}`, details: [{ label: 'Fee', value: 0 }], button: 'Change' }),
  approval: ({ input }) => input.id.startsWith('large'),
  execute: ({ input }) => {
    if (input.id === 'refusing') throw new ToolError('closed', 'It is closed.')
    if (input.id === 'silent') throw new Error('No answer')
    return { at: new Date() }
  },
  undo: () => {}
}
const tools = [
  toolWith(order, { name: 'changeAddress', ...write }),
  toolWith({}, { name: 'hours' }),
  toolWith({}, { name: 'staffOnly', risk: 'personal', target: 'self', roles: ['staff'] })
]
const { app, nobody, user, staff } = await startApp(t, { tools })
const document = (await nobody.get('/openapi.json')).body
const { components } = document
const operations = new Map(
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => [operation.operationId, { path, method, ...operation }])
  )
)
const follow = (node) =>
  node.$ref
    ?.split('/')
    .slice(2)
    .reduce((parent, key) => parent[key], components) ?? node
const succeeded = new Set()

/** Closed, so that a field which the document does not mention is a fault too. */
function faultsIn(value, schema) {
  const { components: _, ...closed } = closeSchema({ ...schema, components })
  return validatorFor(closed)(value) ?? []
}

/** Without a `body`, sends the document's own example. */
const asker =
  (t) =>
  async (who, id, status, { id: pathId, query, body, headers } = {}) => {
    const { path, method, requestBody, responses } = operations.get(id)
    const example = requestBody && follow(requestBody.content['application/json'].schema).examples?.[0]
    const url = `${path.replace('{id}', pathId)}?${new URLSearchParams(query)}`
    const answer = await who[method](url, body ?? example, headers)
    t.equal(answer.status, status, `${id} answers ${status}`, { body: answer.body })
    const declared = responses[answer.status] ?? responses['4XX']
    const type = answer.headers['content-type']?.split(';')[0]
    t.same(
      type ? faultsIn(answer.body, follow(declared).content[type].schema) : (declared.content ?? []),
      [],
      `${id} fits`
    )
    if (type === 'application/problem+json') t.match(declared.description, `\`${answer.body.code}\``)
    if (status < 300) succeeded.add(id)
    return answer.body
  }

const alice = user({ userId: 'alice' })
const ALL_ROLES = ['approver', 'support', 'quality', 'auditor', 'privacy', 'operator', 'analyst']
const manager = staff(ALL_ROLES)
const reason = 'Checking the contract'

t.test('every endpoint is served, and a tool that `roles` hides is not published', async (t) => {
  t.same(
    ENDPOINTS.filter(({ method, path }) => !app.hasRoute({ method, url: `/ai${path}` })),
    []
  )
  t.same(
    Object.keys(document.paths).filter((path) => path.startsWith('/tools/')),
    ['/tools/changeAddress', '/tools/hours', '/tools/request_human', '/tools/withdraw_draft']
  )
})

t.test('without a credential, every operation refuses as it declares', async (t) => {
  const id = '01943a6c-52d0-7c1e-9b5a-3f6e8d2c4a10'
  for (const name of operations.keys()) await asker(t)(nobody, name, 401, { id })
})

t.test('every operation answers as it declares', async (t) => {
  const ask = asker(t)
  const { sessionId, token } = await ask(alice, 'openSession', 201)
  const session = { id: sessionId }
  const agent = client(app, token)
  const draft = async (id) => {
    const { actionId } = await ask(agent, 'changeAddress', 202, { body: { id } })
    const { digest } = await ask(alice, 'getAction', 200, { id: actionId })
    return { id: actionId, body: { digest } }
  }
  const confirmed = async (id, status) => {
    const action = await draft(id)
    await ask(alice, 'confirmAction', status, action)
    return action
  }

  await ask(alice, 'renewToken', 200, session)
  await ask(agent, 'listTools', 200)
  await ask(agent, 'hours', 200)
  await ask(agent, 'hours', 400, { body: { extra: 1 } })
  await ask(agent, 'hours', 413, { body: { extra: 'x'.repeat(70_000) } })
  await ask(agent, 'logTurns', 201)
  await ask(agent, 'checkReply', 200)
  await ask(agent, 'getPromptLines', 200)
  const keyed = (id) => ({ body: { id }, headers: { 'idempotency-key': 'once' } })
  await ask(agent, 'changeAddress', 202, keyed('a'))
  await ask(agent, 'changeAddress', 422, keyed('b'))
  const first = await confirmed('a', 200)
  await ask(agent, 'changeAddress', 200, keyed('a'))
  await ask(agent, 'confirmAction', 403, first)
  await ask(alice, 'confirmAction', 409, { id: first.id })
  await ask(alice, 'undoAction', 200, { id: first.id })
  await ask(agent, 'changeAddress', 409, keyed('a'))
  await ask(alice, 'declineAction', 200, { id: (await draft('b')).id })
  await ask(manager, 'undoAsOperator', 200, { id: (await confirmed('c', 200)).id })
  await ask(agent, 'withdraw_draft', 200, { body: { actionId: (await draft('e')).id } })
  await ask(agent, 'withdraw_draft', 409, { body: { actionId: first.id } })
  const press = async (ids, status) => {
    const actions = []
    for (const id of ids) actions.push(await draft(id).then((made) => ({ actionId: made.id, ...made.body })))
    await ask(alice, 'confirmActions', status, { body: { actions } })
  }
  await press(['f', 'g'], 200)
  await press(['h', 'large-3'], 202)
  await ask(alice, 'confirmActions', 409, { body: { actions: [{ actionId: first.id, ...first.body }] } })
  await confirmed('refusing', 422)
  const unknown = await confirmed('silent', 502)
  await ask(manager, 'listUnknown', 200)
  await ask(manager, 'listAlerts', 200)
  await ask(manager, 'findAction', 200, { body: { actionId: unknown.id.slice(-8) } })
  await ask(manager, 'eraseSubject', 403)
  await ask(manager, 'settleAction', 200, { id: unknown.id })
  const large = await confirmed('large-1', 202)
  await ask(manager, 'listApprovals', 200)
  await ask(manager, 'readApproval', 200, { id: large.id })
  await ask(manager, 'approveAction', 200, large)
  await ask(manager, 'rejectAction', 200, { id: (await confirmed('large-2', 202)).id })
  await ask(manager, 'rollBack', 200, { body: { tool: 'changeAddress', from: '2020-01-01T00:00:00Z' } })
  await ask(manager, 'setMode', 200)
  await ask(agent, 'changeAddress', 503, { body: { id: 'd' } })
  await ask(manager, 'setMode', 200, { body: { mode: 'shadow' } })
  await ask(agent, 'changeAddress', 200, { body: { id: 'd' } })

  await ask(agent, 'runCalls', 200)
  await ask(agent, 'readUpdates', 200, { query: { format: 'anthropic' } })
  const headers = { accept: 'application/json, text/event-stream' }
  await ask(agent, 'mcp', 200, { headers })
  await ask(agent, 'mcp', 202, { headers, body: { jsonrpc: '2.0', method: 'notifications/initialized' } })
  await ask(agent, 'mcp', 400, { headers, body: {} })
  await ask(agent, 'request_human', 200)
  const { handoffId } = await ask(agent, 'requestHandoff', 201)
  await ask(manager, 'listHandoffs', 200)
  for (const operation of ['getHandoff', 'takeHandoff', 'readHandoff'])
    await ask(manager, operation, 200, { id: handoffId })
  await ask(manager, 'replyToHandoff', 201, { id: handoffId })
  await ask(agent, 'request_human', 409)
  await ask(manager, 'closeHandoff', 200, { id: handoffId })
  await ask(manager, 'resumeSession', 200, session)
  await ask(alice, 'listActions', 200, { query: { limit: 5 } })
  await ask(manager, 'searchSessions', 200)
  await ask(manager, 'getTimeline', 200, { ...session, body: { reason } })
  await ask(alice, 'closeSession', 200, session)

  await ask(manager, 'setRevocation', 200)
  const { pseudonym } = await ask(manager, 'setHold', 200)
  await ask(manager, 'identifySubject', 404)
  await ask(manager, 'identifySubject', 200, { body: { pseudonym, reason } })
  await ask(manager, 'exportSubject', 200)
  await ask(manager, 'exportAudit', 200, { query: { format: 'csv' } })
  await ask(manager, 'verifyAudit', 200)
  await ask(manager, 'listRuleBooks', 200, { query: { tool: 'hours' } })
  await ask(manager, 'findStaff', 200, { body: { staff: (await ask(manager, 'whoAmI', 200)).pseudonym } })
  for (const id of ['searchRevocations', 'searchHolds']) await ask(manager, id, 200, { body: { userId: 'alice' } })
  // Whatever staff can read with no argument, now that there is something in each list.
  for (const [id, { method, path, parameters = [] }] of operations) {
    const isPlainRead = method === 'get' && path.startsWith('/staff/') && !parameters.some((one) => one.required)
    if (isPlainRead) await ask(manager, id, 200)
  }
  await ask(manager, 'setHold', 200, { body: { userId: 'alice', reason, held: false } })
  await ask(manager, 'eraseSubject', 200)
  t.same(
    [...operations.keys()].filter((id) => !succeeded.has(id)),
    [],
    'none is left out'
  )
})
