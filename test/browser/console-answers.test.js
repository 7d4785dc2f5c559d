// What operators and auditors really type and press, and the answers that they get.
import { Type } from '@sinclair/typebox'
import { anyone, defineTool } from 'fastify-toolgate'
import t from 'tap'
import { launchBrowser, needsBrowser } from '../support/browser.js'
import { agree, caveatOf, consoleOpener, download, loaded, press, visit } from './console/page.js'
import { startShop } from './console/shop.js'
import { leaveNote } from './console/stories.js'
import { checkPhone } from './looks.js'

t.setTimeout(300_000)

const callbacks = new Set()
const write = {
  version: '1',
  description: 'Book something.',
  risk: 'reversible',
  input: Type.Object({ time: Type.String() }),
  output: Type.Object({}),
  preview: ({ input }) => ({ title: 'Book it', details: [{ label: 'Time', value: input.time }] }),
  execute: ({ input }) => callbacks.add(input.time) && {},
  undo: ({ input }) => void callbacks.delete(input.time)
}
const target = (more) => () => ({ ref: 'slot:9', tenantId: 'northwind', ownerId: anyone, ...more })
const moreTools = [
  defineTool({ ...write, name: 'callMe', target: 'self' }),
  defineTool({ ...write, name: 'overrule', target: target({ ownerId: 'somebody', roles: ['toolgate:support'] }) }),
  defineTool({ ...write, name: 'bookSlot', risk: 'critical', target: target(), reserve: () => {}, release: () => {} })
]

t.test('the console answers what was asked', { ...needsBrowser, timeout: 300_000 }, async (t) => {
  const [shop, browser] = await Promise.all([startShop(t, { moreTools }), launchBrowser(t)])
  const open = consoleOpener(browser, shop)
  const rowsOf = (page) => page.locator('tbody tr').allTextContents()
  const field = (page, label) => page.getByLabel(label, { exact: true })
  /** Presses a button, and waits for what it loads. */
  async function load(page, button, path) {
    await Promise.all([page.waitForResponse(new RegExp(`/staff/${path}($|\\?)`)), press(page, button)])
    await loaded(page)
  }
  async function dryRun(page, tool) {
    await field(page, 'Tool').selectOption(tool)
    await load(page, 'Dry run', 'rollback')
    await page.getByText('Finished.').waitFor()
  }
  await shop.chat('alice')
  await shop.chat('carol@south')

  await t.test('a dry run offers nothing that an unknown undo blocks', async (t) => {
    const { order } = await leaveNote(shop, 'aino')
    const later = await (await shop.chat('aino')).call('setDeliveryNote', { orderId: order.id, note: 'Ring twice' })
    order.courierHangsUp = true
    await shop.ask('aino', 'POST', `/actions/${later.actionId}/undo`)
    const page = await open(t, 'operator', 'rollback')
    await dryRun(page, 'setDeliveryNote')
    t.match(await rowsOf(page), [/Unknown.*outcome is not known/, /Cannot undo.*unfinished/])
    t.equal(await page.getByRole('button', { name: /^Roll back/ }).count(), 0)
  })

  await t.test('rows on `self` are told apart and left out, and one is undone by its short id', async (t) => {
    const call = async (who, time) => (await shop.chat(who)).call('callMe', { time })
    const { actionId } = await call('olli', 'morning')
    await call('petra', 'evening')
    const page = await open(t, 'operator', 'rollback')
    await dryRun(page, 'callMe')
    await page.getByRole('row').filter({ hasText: 'Time: morning' }).getByLabel('Leave out').check()
    t.equal(await page.getByRole('button', { name: /^Roll back/ }).count(), 0, 'not before it is checked again')
    await load(page, 'Check again with 1 left out', 'rollback')
    await page.getByText('Left out', { exact: true }).first().waitFor()
    await checkPhone(t, page, 'rollback left out')
    await press(page, 'Roll back 1 action')
    await agree(page, 'Undo 1 action')
    await page.getByRole('cell', { name: 'Undone' }).waitFor()
    t.same([...callbacks], ['morning'])

    await page.getByLabel('Action id').fill(actionId.slice(-8))
    await press(page, 'Undo')
    t.match(await page.getByRole('dialog').textContent(), /Time: morning.*callMe/s)
    await checkPhone(t, page, 'undo one')
    await agree(page, 'Undo the action')
    t.same([...callbacks], [])
  })

  await t.test('a mistyped tenant is named as one', async (t) => {
    const page = await open(t, 'admin', 'rollback')
    for (const [view, button] of [
      ['Rollback', 'Dry run'],
      ['Overview', 'Show'],
      ['Shadow report', 'Show'],
      ['Revocations', 'Show']
    ]) {
      await visit(page, view)
      await field(page, 'Tenant').fill('souh')
      await press(page, button)
      t.match(
        await page.getByRole('alert').textContent(),
        'No tenant "souh" has been seen. Did you mean "south"?',
        view
      )
    }
    await checkPhone(t, page, 'unknown tenant')
  })

  await t.test('revocations are searched in the tenant that is typed, and a typo stays unknown', async (t) => {
    await shop.ask('operator@south', 'POST', '/staff/revocations', { userId: 'carol' })
    const page = await open(t, 'admin', 'revocations')
    await field(page, 'Tenant').fill('south')
    await page.getByLabel('Find in this list').fill('carol')
    await load(page, 'Find', 'revocations/search')
    await page.getByRole('cell', { name: 'carol' }).waitFor()

    await page.reload()
    for (const attempt of ['first', 'second']) {
      await page.getByLabel('User id').fill('carlo')
      await press(page, 'Revoke')
      t.match(await caveatOf(page, 'Revoke access'), 'Nobody has been seen with the id “carlo”', attempt)
    }
    await page.getByRole('cell', { name: 'carlo Never seen' }).waitFor()
    await checkPhone(t, page, 'revocations never seen')
  })

  await t.test('the shadow report says that it cannot foresee a reservation’s refusal', async (t) => {
    const setMode = (mode) => shop.ask('operator', 'PUT', '/staff/modes', { mode })
    await setMode('shadow')
    await (await shop.chat('jonas')).call('bookSlot', { time: 'noon' })
    await leaveNote(shop, 'jonas')
    await setMode('live')
    const page = await open(t, 'analyst', 'shadow')
    const panel = (hasText) => page.locator('section', { hasText }).textContent()
    t.match(await panel('bookSlot'), 'shadow mode reserves nothing')
    t.notMatch(await panel('setDeliveryNote'), 'reserves')
    await checkPhone(t, page, 'shadow reserves')
  })

  await t.test('filters take what their table shows, and find a write that was made by a role', async (t) => {
    const { session, order } = await shop.refund('maria')
    await session.call('refundOrder', { orderId: order.id, why: 'Again' })
    await shop.ask('lead', 'POST', `/staff/sessions/${session.id}/timeline`, { reason: 'Ticket 1' })
    const chat = await shop.chat('support')
    await chat.call('overrule', { time: 'now' })
    await chat.call('callMe', { time: 'their own business' })

    const page = await open(t, 'auditor', 'audit')
    const shown = await page.locator('td[data-label=Result]').allTextContents()
    t.ok(shown.includes('denied · already_refunded'))
    for (const result of new Set(shown.filter(Boolean))) {
      await field(page, 'Result').fill(result)
      await load(page, 'Filter', 'audit')
      t.ok((await page.locator('td[data-label=Result]').allTextContents()).includes(result), result)
    }
    await field(page, 'Result').fill('')
    await page.getByText('More filters').click()
    await field(page, 'Staff').fill('support')
    await load(page, 'Filter', 'audit')
    t.match(await rowsOf(page), { length: 3, 0: /Resultoverrule/, 1: /By roleoverrule.*support/, 2: /Calloverrule/ })
    await checkPhone(t, page, 'audit by role')

    await visit(page, 'Access log')
    await page.getByRole('combobox', { name: 'Access' }).selectOption('Timeline')
    await load(page, 'Filter', 'access')
    t.match(await rowsOf(page), { length: 1, 0: /Timeline/ })
    await checkPhone(t, page, 'access choices')
  })

  await t.test('an export follows a filter that is only typed', async (t) => {
    const page = await open(t, 'auditor', 'audit')
    await field(page, 'Tool').fill('overrule')
    const lines = (await download(page, 'Export JSONL')).trim().split('\n')
    t.same([...new Set(lines.map((line) => JSON.parse(line).tool))], ['overrule'])
    await loaded(page)
    t.equal((await rowsOf(page)).length, lines.length, 'and the table shows what was exported')
  })

  await t.test('a mistyped or short digest is called that, and records no alteration', async (t) => {
    const page = await open(t, 'auditor', 'audit')
    await press(page, 'Verify the log')
    const head = await page.locator('.note code').textContent()
    await page.getByText('Check against an earlier digest').click()
    async function against(digest) {
      await field(page, 'Earlier digest').fill(digest)
      await load(page, 'Verify against it', 'audit/verify')
      return page.locator('.note').textContent()
    }
    t.match(await against(head.slice(0, -1) + (head.endsWith('0') ? '1' : '0')), 'Earlier digest: is mistyped')
    await checkPhone(t, page, 'digest mistyped')
    t.match(await against(head.slice(0, -1)), 'Earlier digest: must be the whole digest')
    t.match(await against(head), 'The log is intact')
    t.same((await shop.ask('auditor', 'GET', '/staff/audit?result=altered')).items, [])
  })
})
