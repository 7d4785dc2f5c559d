// What the console says after a step, and what it keeps on screen.
import { Type } from '@sinclair/typebox'
import { anyone, defineTool } from 'fastify-toolgate'
import t from 'tap'
import { Toolgate } from '#dist/src/adapters/in-process'
import { appendAudit } from '#dist/src/audit/refusals'
import { launchBrowser, needsBrowser } from '../support/browser.js'
import { agree, caveatOf, consoleOpener, findChats, loaded, press, visit } from './console/page.js'
import { startShop } from './console/shop.js'
import { complaint, leaveNote } from './console/stories.js'
import { checkPhone } from './looks.js'

t.setTimeout(needsBrowser.timeout)

const hangsUp = {
  version: '1',
  description: 'Book something.',
  risk: 'critical',
  input: Type.Object({}),
  output: Type.Object({}),
  preview: () => ({ title: 'Book it' }),
  execute: () => Promise.reject(new Error('socket hang up'))
}
const moreTools = [
  defineTool({ ...hangsUp, name: 'callMe', target: 'self', guests: true }),
  defineTool({
    ...hangsUp,
    name: 'moveSlot',
    target: () => ({ ref: 'slot:9', locks: ['slot:8'], tenantId: 'northwind', ownerId: anyone }),
    reserve: () => {},
    release: () => {}
  })
]

t.test('the console says what is so', needsBrowser, async (t) => {
  const [shop, browser] = await Promise.all([startShop(t, { moreTools }), launchBrowser(t)])
  const open = consoleOpener(browser, shop)
  const rowsOf = (page) => page.locator('tbody tr').allTextContents()
  /** Does a step, and waits for the list that it loads. */
  const listed = async (page, list, step) => {
    await Promise.all([page.waitForResponse(new RegExp(`/staff/${list}(\\?|/search)`)), step()])
    await loaded(page)
  }
  await shop.chat('alice')

  await t.test('a revocation names a mistyped id, and its list restores and filters', async (t) => {
    const page = await open(t, 'operator', 'revocations')
    const submit = (userId, step) =>
      page
        .getByLabel('User id')
        .fill(userId)
        .then(() => press(page.locator('section'), step))
    await submit('Alice', 'Revoke')
    t.match(
      await caveatOf(page, 'Revoke access', () => checkPhone(t, page, 'caveat')),
      /Nobody has been seen.*“alice” is another user, and was not revoked/s
    )
    await submit('alicia', 'Restore')
    t.match(await caveatOf(page, 'Restore access'), 'Not found')
    await submit('alice', 'Restore')
    t.match(await caveatOf(page, 'Restore access'), 'was not revoked. Nothing changed.')

    await shop.ask('operator', 'POST', '/staff/revocations', { userId: 'mallory' })
    await page.getByLabel('Find in this list').fill('mallory')
    await listed(page, 'revocations', () => press(page, 'Find'))
    t.match(await rowsOf(page), { length: 1, 0: /^mallory/ })
    t.notMatch(page.url(), 'mallory')
    await checkPhone(t, page, 'revocations')
    await press(page.getByRole('table'), 'Restore')
    t.equal(await agree(page, 'Restore access'), 'Access is restored.')
  })

  await t.test('a switch says what it did not reach, and an admin sees the tenant that they shadow', async (t) => {
    await shop.chat('carol@south')
    const page = await open(t, 'admin', 'modes')
    async function choose(mode, tenant = '') {
      await page.getByLabel('Tenant', { exact: true }).fill(tenant)
      await page.getByRole('radio', { name: new RegExp(`^${mode}`) }).check()
      await press(page, 'Review the switch')
    }
    await choose('Off', 'South')
    t.match(await caveatOf(page, 'Switch to off'), /No tenant “South”.*“south” is another one/s)
    const shadow = (mode) => shop.ask('operator', 'PUT', '/staff/modes', { mode, tool: 'setDeliveryNote' })
    await shadow('shadow')
    t.teardown(() => shadow('live'))
    await choose('Live')
    t.match(
      await caveatOf(page, 'Switch to live'),
      /Still shadow by another setting: setDeliveryNote.*Nothing changed/s
    )

    await leaveNote(shop, 'olli')
    const abroad = await open(t, 'admin@south', 'shadow')
    await abroad.getByText('No shadowed writes').waitFor()
    await abroad.getByLabel('Tenant').fill('northwind')
    await press(abroad, 'Show')
    await abroad.getByRole('heading', { name: 'setDeliveryNote' }).waitFor()
    await checkPhone(t, abroad, 'shadow')
  })

  await t.test('holds are released from their list, and the access log tells refused from done', async (t) => {
    const page = await open(t, 'privacy', 'privacy')
    await page.getByLabel('User id').fill('alice')
    await page.getByLabel('Reason').first().fill('Case 12')
    await press(page, 'Release hold')
    t.match(await caveatOf(page, 'Release the hold'), 'not under a hold. Nothing changed.')
    await press(page, 'Place hold')
    await agree(page, 'Place the hold')
    await shop.ask('privacy', 'POST', '/staff/subjects/erase', { userId: 'alice', reason: 'Case 13' })
    await page.getByRole('cell', { name: 'alice' }).waitFor()
    await checkPhone(t, page, 'privacy')
    await press(page.getByRole('table'), 'Release')
    await page.getByRole('dialog').getByLabel('Reason').fill('Case closed')
    t.equal(await agree(page, 'Release the hold'), 'The hold is released.')

    const log = await open(t, 'auditor', 'access')
    t.match(
      (await rowsOf(log)).filter((row) => row.includes('Case')),
      [/privacyReleaseAllowed/, /privacyEraseRefused legal_hold/, /HoldAllowed/, /ReleaseNo change/]
    )
    await checkPhone(t, log, 'access')
    await log.getByLabel('Result').selectOption('Refused')
    await listed(log, 'access', () => press(log, 'Filter'))
    t.match(await rowsOf(log), { length: 1, 0: /Erase/ })
  })

  await t.test('the audit’s filters take what its table shows, and name a bad field in words', async (t) => {
    const { actionId } = await leaveNote(shop, 'petra')
    const page = await open(t, 'auditor', 'audit')
    async function filter(label, value) {
      await page.goto(`${shop.url}#/audit`)
      await page.reload()
      await page.getByText('More filters').click()
      await page.getByLabel(label, { exact: true }).fill(value)
      await listed(page, 'audit', () => press(page, 'Filter'))
      return rowsOf(page)
    }
    const allMatch = (rows, words) => t.ok(rows.length > 0 && rows.every((row) => row.includes(words)), words)
    allMatch(await filter('Event', 'Session open'), 'Session open')
    allMatch(await filter('Action', `…${actionId.slice(-8)}`), actionId)
    allMatch(await filter('Staff', 'admin'), 'admin')
    t.notMatch(page.url(), 'admin')
    await checkPhone(t, page, 'audit')
    await filter('Chat', 'yesterday’s')
    const said = await page.getByRole('alert').textContent()
    t.match(said, 'Chat: ')
    t.notMatch(said, /[\^$\\]|pattern/)
  })

  await t.test('Chats keeps no search after Privacy, a change of user, a revocation or a sign-out', async (t) => {
    await complaint(shop, 'maria')
    const page = await open(t, 'lead', 'chats')
    const search = () => findChats(page, 'maria', 'Ticket 5821')
    const logIn = (value) => page.context().addCookies([{ name: 'login', value, url: shop.origin }])
    const comeBack = () => page.evaluate(() => dispatchEvent(new Event('focus')))
    async function isBlank() {
      t.same([await page.getByLabel('Reason').inputValue(), await rowsOf(page)], ['', []])
    }
    await search()
    await visit(page, 'Privacy')
    await visit(page, 'Chats')
    await isBlank()

    await search()
    await logIn('support')
    await Promise.all([page.waitForEvent('load'), press(page, 'Find chats')])
    await isBlank()
    const { items } = await shop.ask('auditor', 'GET', '/staff/access?access=search')
    t.same([...new Set(items.map(({ staffUserId }) => staffUserId))], ['lead'], 'the reason is not sent as another’s')

    await search()
    await shop.ask('operator', 'POST', '/staff/revocations', { userId: 'support' })
    await comeBack()
    await page.getByText('no staff access').waitFor()

    await logIn('lead')
    await page.reload()
    await search()
    await page.context().clearCookies()
    await comeBack()
    await page.getByText('Your login has ended').waitFor()
    t.same(await rowsOf(page), [])
  })

  await t.test('a rollback names its objects, and goes on in another view; a second undo says so', async (t) => {
    const notes = []
    for (let n = 0; n < 11; n++) notes.push(await leaveNote(shop, `buyer-${n}`))
    const [{ order, actionId }] = notes
    const page = await open(t, 'operator', 'rollback')
    await press(page, 'Dry run')
    await page.getByText('Finished.').waitFor()
    t.match(
      await page.getByRole('table').textContent(),
      new RegExp(`Succeeded.*Leave a note on order ${order.id}order:${order.id}`)
    )
    await checkPhone(t, page, 'rollback')
    await page.getByRole('button', { name: /^Roll back/ }).click()
    t.match(await page.getByRole('dialog').textContent(), 'A change made elsewhere')
    const held = new Promise((resolve) => void page.route('**/staff/rollback', resolve, { times: 1 }))
    await page.getByRole('button', { name: /^Undo \d/ }).click()
    const route = await held
    await visit(page, 'Tools')
    await page.getByText('is still running').waitFor()
    await route.continue()
    await page.getByText('has finished').waitFor()
    t.ok(notes.every((note) => !note.order.note))

    await page.getByRole('link', { name: 'See its report' }).click()
    await page.getByRole('heading', { name: 'Rollback of setDeliveryNote' }).waitFor()
    await page.getByLabel('Action id').fill(actionId)
    await press(page, 'Undo')
    t.match(await page.getByRole('dialog').getByRole('alert').textContent(), 'was undone already. Nothing changed.')
  })

  await t.test('an unknown undo is settled as an undo, and a bad output names its field', async (t) => {
    const note = await leaveNote(shop, 'aino')
    note.order.courierHangsUp = true
    await shop.ask('aino', 'POST', `/actions/${note.actionId}/undo`)
    await shop.refund('aino', { bankHangsUp: true })
    const page = await open(t, 'operator', 'unknown')
    await press(page.getByRole('article').first(), 'Settle')
    t.match(await page.getByRole('dialog').textContent(), 'Undo of “Leave a note')
    await page.getByRole('radio', { name: 'The change is reversed' }).check()
    await checkPhone(t, page, 'settle undo')
    await agree(page, 'Settle for good')
    t.match(await shop.ask('aino', 'GET', `/actions/${note.actionId}`), { status: 'undone' })

    await press(page.getByRole('article').filter({ hasText: 'Refund' }), 'Settle')
    await page.getByRole('radio', { name: 'It happened' }).check()
    await page.getByLabel('Output as JSON').fill('{ "state": [] }')
    await press(page, 'Settle for good')
    t.match(await page.getByRole('alert').textContent(), 'output/state: ')
  })

  await t.test('an action shows its targets, its reservation, and that it is a guest’s', async (t) => {
    await shop.confirm('jonas', (await (await shop.chat('jonas')).call('moveSlot', {})).actionId)
    const guest = await shop.app.toolgate.openAnonymousSession({ tenantId: 'northwind' })
    const visitor = shop.app.toolgate.visitor(guest.visitorToken)
    const { actionId } = await guest.call('callMe', {})
    const { digest } = await visitor.get(actionId)
    await t.rejects(visitor.confirm(actionId, digest), { code: 'outcome_unknown' })
    const page = await open(t, 'operator', 'unknown')
    const card = (tool) => page.getByRole('article').filter({ hasText: tool }).textContent()
    t.match(await card('moveSlot'), /Targetsslot:9, slot:8.*ReservationHeld/)
    t.match(await card('callMe'), 'RequesterA guest')
  })

  await t.test('a lost claim and a wrong clock are shown to the operator', async (t) => {
    const gate = Toolgate.servicesOf(shop.app.toolgate)
    const { actionId: action } = await leaveNote(shop, 'olli')
    const lost = { event: 'claim_lost', decision: 'recorded', outcome: 'succeeded', tool: 'refundOrder', action }
    await appendAudit(gate, { ...lost, tenant: 'northwind' })
    const page = await open(t, 'operator', 'unknown')
    t.match(await page.locator('.note.bad').textContent(), new RegExp(`refundOrder.*${action}.*again`))
    t.same(await shop.ask('operator@south', 'GET', '/staff/alerts'), { lostClaims: [] })

    const { clock } = gate.store
    const now = clock.now.bind(clock)
    t.capture(clock, 'now', () => now() + 2 * 86_400_000)
    await press(page, 'Refresh')
    t.match(await page.locator('.note', { hasText: 'clock' }).textContent(), '48 hours ahead')
    await checkPhone(t, page, 'unknown')
  })
})
