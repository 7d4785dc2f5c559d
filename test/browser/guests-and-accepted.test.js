// The console's part in a guest's privacy request, and in settling a write whose webhook never comes.
import { Type } from '@sinclair/typebox'
import { defineTool, later } from 'fastify-toolgate'
import t from 'tap'
import { launchBrowser, needsBrowser } from '../support/browser.js'
import { agree, download, openConsole, press } from './console/page.js'
import { startShop } from './console/shop.js'
import { checkPhone } from './looks.js'

t.setTimeout(needsBrowser.timeout)

const orderLabel = defineTool({
  name: 'orderLabel',
  version: '1',
  description: 'Order a return label from the carrier.',
  risk: 'reversible',
  input: Type.Object({}),
  output: Type.Object({}),
  target: 'self',
  preview: () => ({ title: 'Order a return label' }),
  execute: () => later({ withinSeconds: 86_400 }),
  undo() {}
})

t.test('the console', needsBrowser, async (t) => {
  const [shop, browser] = await Promise.all([startShop(t, { moreTools: [orderLabel] }), launchBrowser(t)])
  const open = async (t, who, path) => {
    const page = await openConsole(browser, shop, who, path)
    t.teardown(() => page.context().close())
    return page
  }
  async function erase(page, label, id) {
    await press(page, 'Erase')
    await page.getByLabel(`Type the ${label} again`).fill(id)
  }

  await t.test('exports, holds and erases a guest by their chat', async (t) => {
    const chat = await shop.app.toolgate.openAnonymousSession({ tenantId: 'northwind' })
    await chat.log([{ role: 'user', text: 'The blanket came torn.' }])
    const page = await open(t, 'privacy', 'privacy')
    await page.getByLabel('Reason').first().fill('Request 78')
    await press(page, 'Export')
    t.match(await page.getByRole('alert').textContent(), 'Give either a user id or a guest’s chat id.')
    await page.getByLabel('Or a guest’s chat id').fill(` ${chat.id} `)
    t.match(await download(page, 'Export'), 'came torn')

    await press(page, 'Place hold')
    await agree(page, 'Place the hold')
    await page.getByLabel('Find in this list').fill(chat.id)
    await press(page, 'Find')
    await page.getByRole('cell', { name: 'The guest of chat' }).waitFor()
    await checkPhone(t, page, 'held guest')
    await press(page.getByRole('table'), 'Release')
    await page.getByRole('dialog').getByLabel('Reason').fill('Case closed')
    t.equal(await agree(page, 'Release the hold'), 'The hold is released.')

    await erase(page, 'chat id', chat.id)
    await checkPhone(t, page, 'erase a guest')
    t.equal(await agree(page, 'Erase for good'), 'Erased 1 chat, 1 turn and 0 actions.')

    await page.getByLabel('Or a guest’s chat id').fill((await shop.chat('petra')).id)
    await press(page, 'Export')
    t.match(await page.getByRole('alert').textContent(), 'belongs to a user')
    t.same(page.faults, [])
  })

  await t.test('says that an accepted write stops an erasure, and lets an operator settle it', async (t) => {
    const { actionId } = await (await shop.chat('maria')).call('orderLabel', {})
    const privacy = await open(t, 'privacy', 'privacy')
    await privacy.getByLabel('User id').fill('maria')
    await privacy.getByLabel('Reason').first().fill('Request 79')
    await erase(privacy, 'user id', 'maria')
    await press(privacy, 'Erase for good')
    t.match(await privacy.getByRole('alert').textContent(), `Action ${actionId} waits for another system`)
    await checkPhone(t, privacy, 'erasure refused')
    await press(privacy, 'Close')

    const page = await open(t, 'operator', 'unknown')
    await page.getByText('No outcome is unknown').waitFor()
    await page.getByRole('link', { name: 'Accepted' }).click()
    t.match(await page.getByRole('article').textContent(), actionId)
    await checkPhone(t, page, 'accepted')
    await press(page, 'Settle')
    t.match(await page.getByRole('dialog').textContent(), 'settling does not stop it')
    await page.getByLabel('It did not happen').check()
    await checkPhone(t, page, 'settle accepted')
    t.equal(await agree(page, 'Settle for good'), 'Settled as failed.')
    await page.getByText('No write is waiting').waitFor()

    await erase(privacy, 'user id', 'maria')
    t.match(await agree(privacy, 'Erase for good'), 'and 1 action.')
    t.same([page.faults, privacy.faults], [[], []])
  })
})
