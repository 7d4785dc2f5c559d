import t from 'tap'
import { subschemas } from '#dist/src/base/schema'
import { PATTERN_FAULTS } from '#dist/src/contract/common'
import { ENDPOINTS } from '#dist/src/contract/index'
import { startScenes } from './support.js'

const site = await startScenes(t)
const { scene } = site
const reason = 'Ticket 1'

t.test('revoking and restoring say what changed, and of whom', async (t) => {
  const { chat, staff, tenantId } = await scene({ userId: 'alice' })
  const operator = staff('operator')
  const set = async (userId, revoked) => (await operator.post('/staff/revocations', { userId, revoked })).body
  t.match(await set('ALICE', false), { code: 'not_found', detail: /Did you mean "alice"/ })
  t.match(await set('Alice'), { revoked: true, changed: true, known: false, similar: ['alice'] })
  t.equal((await chat.call('hours')).status, 200)
  t.equal((await site.user({ tenantId, userId: 'Alice' }).post('/sessions', {})).status, 403, 'though never seen')
  t.match(await set('alice', false), { changed: false })
  t.match([await set('alice'), await set('alice')], [{ changed: true, known: true }, { changed: false }])
  const idsOf = ({ body }) => body.items.map((one) => one.userId).sort()
  const found = async (userId) => idsOf(await operator.post('/staff/revocations/search', { userId }))
  t.same(idsOf(await operator.get('/staff/revocations')), ['Alice', 'alice'])
  t.same([await found('alice'), await found('x')], [['alice'], []])
  t.equal((await operator.post('/staff/revocations/search', { userId: 'alice', tenantId: 'other' })).status, 403)
  t.same(await site.app.toolgate.restore({ userId: 'alcie', tenantId }), { changed: false })
})

t.test('setting a mode says what still applies, and doubts an unknown tenant', async (t) => {
  const [{ staff }, other] = [await scene(), await scene()]
  const set = async (setting) => (await staff('admin').put('/staff/modes', setting)).body
  t.match(await set({ mode: 'shadow', tool: 'setNote' }), { changed: true, stricter: { length: 0 } })
  t.match(await set({ mode: 'live' }), { changed: false, stricter: [{ tool: 'setNote', mode: 'shadow' }] })
  t.match(await set({ mode: 'off', tenantId: other.tenantId.toUpperCase() }), {
    unknownTenant: true,
    similarTenants: [other.tenantId]
  })
  t.match(await set({ mode: 'shadow', tenantId: other.tenantId }), { unknownTenant: undefined })

  await other.chat.call('setNote', { id: other.order.id, note: 'a' })
  const report = (role) => staff(role).get(`/staff/shadow?tenantId=${other.tenantId}`)
  t.match((await report('admin')).body.items, [{ tool: 'setNote', allowed: 1 }])
  t.equal((await report('operator')).status, 403)

  await staff('admin', { userId: 'ada' }).put('/staff/modes', { mode: 'off', tool: 'reviews', allTenants: true })
  t.match((await site.audit({ event: 'mode' }, other.tenantId)).at(-1), { reason: 'all_tenants', staffUserId: 'ada' })
  t.match((await other.staff('auditor').post('/staff/audit/verify')).body, { ok: true })
})

t.test('holds say what changed, and the access log tells refused from done', async (t) => {
  const { staff } = await scene({ userId: 'alice' })
  const privacy = staff('privacy', { userId: 'pat' })
  const hold = async (held) => (await privacy.post('/staff/holds', { userId: 'alice', reason, held })).body.changed
  t.same([await hold(false), await hold(true), await hold(true)], [false, true, false])
  t.match((await privacy.post('/staff/holds/search', { userId: 'alice' })).body.items, [{ userId: 'alice' }])
  await privacy.post('/staff/subjects/erase', { userId: 'alice', reason })
  t.match((await privacy.post('/staff/subjects/export', { userId: 'Alice', reason })).body.detail, /"alice"/)
  await hold(false)
  await privacy.post('/staff/subjects/erase', { userId: 'alice', reason })

  const read = async (query) => (await staff('auditor').get(`/staff/access?${query}`)).body.items.reverse()
  const outline = async (query) =>
    (await read(query)).map(({ access, refused, unchanged }) =>
      [access, refused ?? (unchanged && 'unchanged')].join(' ').trim()
    )
  const pat = (await staff('auditor').post('/staff/members/search', { staff: 'pat' })).body.staff
  t.same(await outline(`staff=${pat}`), [
    'release unchanged',
    'hold',
    'hold unchanged',
    'list_holds',
    'erase legal_hold',
    'export not_found',
    'release',
    'erase'
  ])
  t.same(await outline('refused=yes'), ['erase legal_hold', 'export not_found'])
  const [first] = await read('')
  t.equal(first.staffUserId, 'pat')
  t.same(await outline(`access=erase&refused=no&subject=${first.subject.slice(-8)}`), ['erase'])
  t.same(await outline(`staff=${first.subject}`), [])
})

t.test('a rollback’s rows name their object and its success, and undoing twice says so', async (t) => {
  const { user, chat, order, staff } = await scene()
  const { actionId } = (await chat.call('setNote', { id: order.id, note: 'a' })).body
  const operator = staff('operator')
  t.match((await operator.post('/staff/rollback', { tool: 'setNote', from: '2020-01-01T00:00:00Z' })).body.items, [
    { target: `order:${order.id}`, title: 'Change the note', succeededAt: (await user.action(actionId)).updatedAt }
  ])
  const undo = async () => (await operator.post(`/staff/actions/${actionId}/undo`)).body.replayed
  t.same([await undo(), await undo()], [undefined, true])
})

t.test('settling names the field that does not fit', async (t) => {
  const { chat, order, staff } = await scene()
  order.on.execute = () => Promise.reject(new Error('lost'))
  const { actionId } = (await chat.call('setNote', { id: order.id, note: 'a' })).body
  const { body } = await staff('operator').post(`/staff/actions/${actionId}/settle`, {
    outcome: 'succeeded',
    output: {}
  })
  t.same(body.errors, [{ path: '/output/previous', message: 'is required' }])
})

t.test('the audit is filtered by what its table shows', async (t) => {
  const { user, chat, order, staff, tenantId } = await scene()
  const { actionId } = (await chat.call('cancel', { id: order.id })).body
  const { digest } = await user.action(actionId)
  const operator = staff('operator', { userId: 'olga' })
  await operator.post('/staff/revocations', { userId: user.userId })
  await operator.put('/staff/modes', { mode: 'off', tool: 'noSuchTool' })
  await user.confirm(actionId, digest)
  const events = async (filter) =>
    (await site.audit(filter, tenantId)).map(({ event, decision }) => `${event} ${decision}`)

  t.same(await events({ event: 'Session open' }), ['session_open allowed'])
  for (const shown of [actionId, actionId.slice(-8), `…${actionId.slice(-8).toUpperCase()} `])
    t.same(await events({ actionId: shown }), ['call pending', 'lapse recorded', 'confirm refused'])
  const [row] = await site.audit({ event: 'revoke' }, tenantId)
  t.equal(row.staffUserId, 'olga')
  const find = async (shown) => (await staff('auditor').post('/staff/members/search', { staff: shown })).body
  for (const shown of ['olga', row.operator, row.operator.slice(-8)])
    t.same(await events(await find(shown)), ['revoke allowed', 'mode refused'])
  const [customer, nobody] = [await find(user.userId), await find('nobody')]
  t.match(customer, { code: 'not_found', detail: nobody.detail }, 'a customer’s id leads nowhere')
  for (const query of ['actor=alice', 'staff=olga', 'tool=a%20b', 'cursor=x'])
    t.match((await staff('auditor').get(`/staff/audit?${query}`)).body.detail, /^\/\w+ must be [^^$]+$/)
})

t.test('revoking an id does not make it a known person', async (t) => {
  const { staff, tenantId } = await scene({ userId: 'alice' })
  const set = async (userId, revoked) => (await staff('operator').post('/staff/revocations', { userId, revoked })).body
  const privacy = async (step) => (await staff('privacy').post(`/staff/${step}`, { userId: 'Alice', reason })).body
  await set('Alice')
  t.match(await set('Alice'), { known: false, changed: false })
  t.same((await set('ALICE')).similar, ['alice'])
  t.match((await staff('operator').get('/staff/revocations')).body.items, [{ known: false }, { known: false }])
  for (const step of ['subjects/export', 'subjects/erase', 'holds']) {
    t.match(await privacy(step), { code: 'not_found', detail: /Did you mean "alice"/ }, step)
  }
  t.match(await set('Alice', false), { known: false, changed: true })
  t.equal(await site.gate.people.find({ userId: 'Alice', tenantId }), undefined, 'restoring it keeps no record')

  await site.user({ tenantId, userId: 'Alice' }).chat()
  t.match([await set('Alice'), await set('Alice', false)], [{ known: true }, { known: true }])
  t.match(await privacy('subjects/export'), { sessions: { length: 1 } })
  t.match((await staff('auditor').post('/staff/audit/verify')).body, { ok: true })
})

t.test('a mistyped tenant is refused, also after a change was made in it', async (t) => {
  const [{ staff }, other] = [await scene(), await scene({ userId: 'alice' })]
  const [admin, tenantId] = [staff('admin'), other.tenantId.replace('tenant', 'tenat')]
  await admin.put('/staff/modes', { mode: 'off', tenantId })
  const unknown = { code: 'not_found', reason: 'unknown_tenant', detail: `Did you mean "${other.tenantId}"?` }
  const asked = [
    admin.post('/staff/rollback', { tool: 'setNote', from: '2020-01-01T00:00:00Z', tenantId }),
    admin.post('/staff/revocations/search', { userId: 'alice', tenantId }),
    admin.get(`/staff/revocations?tenantId=${tenantId}`)
  ]
  for (const { body } of await Promise.all(asked)) t.match(body, unknown)
  t.match((await admin.post('/staff/revocations', { userId: 'alice', tenantId })).body, {
    unknownTenant: true,
    similarTenants: [other.tenantId]
  })
  t.match((await admin.get(`/staff/revocations?tenantId=${tenantId}`)).body.items, [{ userId: 'alice' }])
  t.equal((await staff('operator').get(`/staff/revocations?tenantId=${tenantId}`)).status, 403)
  t.equal((await site.staff('operator', { tenantId: 'new' }).get('/staff/revocations')).status, 200, 'one’s own')
})

t.test('filters take what the tables show', async (t) => {
  const { user, chat, order, staff } = await scene({ userId: 'alice' })
  order.status = 'cancelled'
  await chat.call('cancel', { id: order.id })
  await chat.call('setNote', { id: order.id, note: 'a' })
  await staff('operator').put('/staff/modes', { mode: 'shadow' })
  await chat.call('setNote', { id: order.id, note: 'b' })
  const auditor = staff('auditor')
  const read = async (log, filter) => (await auditor.get(`/staff/${log}?${new URLSearchParams(filter)}`)).body.items
  const decisions = async (filter) => (await read('audit', filter)).map(({ decision }) => decision)
  for (const result of ['denied · not_paid', 'Denied, not paid', 'denied', 'not_paid']) {
    t.same(await decisions({ result }), ['refused'], result)
  }
  t.same(await decisions({ code: 'denied · not_paid', decision: 'Refused' }), ['refused'])
  t.same(await decisions({ code: 'denied · other' }), [])
  t.same(await decisions({ result: 'running' }), ['allowed'])
  t.same(await decisions({ result: 'would be running' }), ['shadowed'])

  await staff('support').post(`/staff/sessions/${chat.id}/timeline`, { reason })
  const [{ subject }] = await read('access', { access: 'Timeline' })
  t.match((await staff('privacy').post('/staff/subjects/identify', { pseudonym: subject.slice(-8), reason })).body, {
    pseudonym: subject,
    userId: user.userId
  })
})

t.test('no pattern of the contract is answered with its regular expression', async (t) => {
  const requests = ENDPOINTS.flatMap(({ query, body }) => [query ?? {}, body ?? {}])
  const patterns = requests.flatMap((schema) => subschemas(schema)).flatMap(({ pattern }) => pattern ?? [])
  t.ok(patterns.length > 0)
  t.same([...new Set(patterns.filter((pattern) => !PATTERN_FAULTS[pattern]))], [])
})
