// With SCREENSHOTS set to a folder, this also saves pictures of the states that it checks.
import { EventEmitter, once } from 'node:events'
import { Type } from '@sinclair/typebox'
import { defineTool, deny, later } from 'fastify-toolgate'
import t from 'tap'
import { agentClient, client } from '../support/app.js'
import { needsBrowser } from '../support/browser.js'
import { cardWith, checkEverySize, heard, planWith, press, refresh, startCardHost } from './card-host.js'
import { checkPhone } from './looks.js'

const backend = new EventEmitter()
async function slowly() {
  const released = once(backend, 'release')
  backend.emit('started')
  await released
  return {}
}
const seated = new Set()
let verdict = () => true
const tool = (name, fields) =>
  defineTool({
    name,
    version: '1',
    description: 'Book a table.',
    risk: 'critical',
    input: Type.Object({}),
    output: Type.Object({}),
    target: ({ principal: { userId, tenantId } }) => ({ ref: `table:${userId}`, ownerId: userId, tenantId }),
    preview: () => ({ title: name, details: [{ label: 'Table', value: '4' }] }),
    execute: () => ({}),
    ...fields
  })
const trip = ({ principal: { userId, tenantId } }) => ({ ref: `trip:${userId}`, ownerId: userId, tenantId, data: {} })
const tools = [
  tool('book', { authorize: () => verdict() }),
  tool('bookSlowly', { timeoutMs: 60_000, execute: slowly, undo: slowly }),
  tool('bookHall', { approval: true, authorize: ({ principal }) => !seated.has(principal.userId) }),
  tool('sitDown', { execute: ({ principal }) => ({ seated: seated.add(principal.userId).size }) }),
  tool('bookLater', { execute: () => later({ withinSeconds: 600 }), receipt: () => ({ title: 'Booking 77' }) }),
  tool('upgrade', { changes: () => ({ cabin: 'business' }), target: trip }),
  tool('addBags', { target: trip }),
  tool('callMe', { target: 'self', guests: true, undo: () => {} }),
  tool('writeToMe', { target: 'self', guests: true })
]

t.setTimeout(needsBrowser.timeout)

t.test('the card says what is so', needsBrowser, async (t) => {
  const { app, as, accounts, customer, open, tab } = await startCardHost(t, { tools })
  const alerts = (page) => page.getByRole('alert').allInnerTexts()
  const operator = [...accounts.values()].find(({ roles, tenantId }) => {
    return roles?.includes('toolgate:operator') && tenantId === accounts.get('alice').tenantId
  })

  t.test('“No connection” goes when the connection is back', async (t) => {
    const user = await customer()
    await user.propose('book')
    const page = await open(t, user)
    await page.context().setOffline(true)
    await press(page, 'book')
    await page.getByText('No connection').waitFor()
    await page.context().setOffline(false)
    await page.getByText('No connection').waitFor({ state: 'detached' })
    t.match(await alerts(page), [/^No answer came/])
    await press(page, 'book')
    await cardWith(page, 'succeeded').waitFor()
    t.same(await alerts(page), [])
  })

  t.test('a write or an undo that outlasts its request is shown as running', async (t) => {
    const user = await customer()
    await user.propose('bookSlowly')
    const page = await open(t, user)
    /** The gate gets the press, a poll sees what it began, and then the browser gives up on the answer. */
    async function pressAndGiveUp(button, verb) {
      const held = new Promise((resolve) => void page.route(`**/${verb}`, resolve, { times: 1 }))
      const started = once(backend, 'started')
      await press(page, button)
      const route = await held
      const answered = route.fetch()
      await started
      await refresh(page)
      await Promise.all([page.waitForResponse(/actions\/[\w-]+$/), route.abort()])
      await refresh(page)
      const said = await page.locator('article').innerText()
      t.same(await alerts(page), [])
      backend.emit('release')
      await answered
      return said
    }
    t.match(await pressAndGiveUp('bookSlowly', 'confirm'), 'In progress')
    await cardWith(page, 'succeeded').waitFor()
    t.match(await pressAndGiveUp('Undo', 'undo'), 'The undo is under way.')
    await cardWith(page, 'undone').waitFor()
  })

  t.test('a revoked user is not told to try again', async (t) => {
    const user = await customer()
    await user.propose('book')
    const page = await open(t, user)
    await as(operator.userId).post('/staff/revocations', { userId: user.userId })
    await refresh(page)
    t.match(await alerts(page), [/^This account may not do this\. Please contact us\.\s*$/])
    t.equal(await page.getByRole('button').count(), 0)
  })

  t.test('a Finnish card has the tool’s words, and none of the gate’s English', async (t) => {
    t.teardown(() => (verdict = () => true))
    for (const [refusal, words] of [
      [() => false, ''],
      [() => Promise.reject(new Error('down')), ''],
      [() => deny('not_allowed', 'Olemme kiinni.'), 'Olemme kiinni. ']
    ]) {
      const user = await customer({ locale: 'fi' })
      verdict = () => true
      const id = await user.propose('book')
      verdict = refusal
      await user.confirm(id)
      const page = await open(t, user, { lang: 'fi' })
      t.equal(await cardWith(page, 'denied').locator('p').innerText(), `${words}Mitään ei tehty.`)
    }
  })

  t.test('a rejection gives its reason, and an approval that a later write has spoiled stops waiting', async (t) => {
    const user = await customer()
    const rejected = await user.propose('bookHall')
    await user.confirm(rejected)
    await as('sam').post(`/actions/${rejected}/reject`, { reason: 'The hall is <b>full</b> that day.' })
    await user.confirm(await user.propose('bookHall'))
    const page = await open(t, user)
    t.match(await cardWith(page, 'rejected').innerText(), 'Our staff wrote: The hall is <b>full</b> that day.')
    await cardWith(page, 'needs_approval').waitFor()
    await user.confirm(await user.propose('sitDown'))
    await refresh(page)
    t.match(await cardWith(page, 'stale').innerText(), 'The details changed, so nothing was done.')
    t.equal(await page.getByRole('button', { name: 'Withdraw' }).count(), 0)
    await checkPhone(t, page, 'card rejected')
  })

  t.test('an outcome that comes later is followed to its end', async (t) => {
    const user = await customer()
    const id = await user.propose('bookLater')
    const page = await open(t, user)
    await press(page, 'bookLater')
    t.match(await cardWith(page, 'accepted').innerText(), /Under way.*not done yet.*Expected by/s)
    t.same(await heard(page), [])
    await checkPhone(t, page, 'card accepted')
    await app.toolgate.complete(id, { status: 'succeeded', output: {} })
    t.match(await cardWith(page, 'succeeded').innerText(), 'Booking 77')
    t.match(await heard(page), [{ name: 'settled', status: 'succeeded' }])
  })

  t.test('a draft that builds on another says so, and ends with it', async (t) => {
    const user = await customer()
    await user.propose('upgrade')
    const bags = await user.propose('addBags')
    const alone = await open(t, user, { 'action-id': bags })
    await press(alone, 'addBags')
    t.match(await alone.getByRole('alert').innerText(), 'Confirm that one first.')
    const page = await open(t, user)
    t.match(await page.locator('article').last().innerText(), 'Depends on request 1.')
    await press(page.locator('article').first(), 'Decline')
    t.match(await cardWith(page, 'stale').innerText(), 'It depended on a request that did not go ahead')
  })

  t.test('a plan waits for a step whose outcome comes later, and the rest can be withdrawn', async (t) => {
    const user = await customer()
    const id = await user.propose('bookLater')
    await user.propose('upgrade')
    const page = await open(t, user)
    await press(page, 'Confirm 2 requests')
    t.match(await planWith(page, 'accepted').innerText(), /not done yet.*Waiting for its turn/s)
    await checkEverySize(t, page, 'plan waits')
    await press(page, 'Withdraw')
    await cardWith(page, 'declined').waitFor()
    t.notMatch(await page.locator('[part=list]').innerText(), /Nothing was done/)
    await app.toolgate.complete(id, { status: 'succeeded', output: {} })
    t.match(await planWith(page, 'partly_done').innerText(), /Booking 77.*This one was not done/s)
  })

  t.test('a guest confirms a list with one press', async (t) => {
    const { body } = await client(app).post('/sessions', { anonymous: true })
    for (const name of ['callMe', 'writeToMe']) await agentClient(app, body).call(name, {})
    const page = await tab(t)
    await page.addInitScript((bearer) => Object.assign(globalThis, { bearer }), body.visitorToken)
    await page.goto('/host')
    await press(page, 'Confirm 2 requests')
    await press(planWith(page, 'succeeded'), 'Undo')
    t.match(await planWith(page, 'partly_undone').innerText(), /Undone.*callMe.*Done.*writeToMe/s)
  })

  t.test('a guest confirms and undoes with the visitor token, in a chat or on the card’s own page', async (t) => {
    const { body } = await client(app).post('/sessions', { anonymous: true })
    const { actionId } = (await agentClient(app, body).call('callMe', {})).body
    const page = await tab(t)
    await page.addInitScript((bearer) => {
      Object.assign(globalThis, { bearer })
      sessionStorage.setItem('toolgate:token', bearer)
    }, body.visitorToken)
    await page.goto(`/host?session-id=${body.sessionId}`)
    await press(page, 'callMe')
    await cardWith(page, 'succeeded').waitFor()
    await page.goto(`/ai/confirm/${actionId}`)
    await press(page, 'Undo')
    t.match(await cardWith(page, 'undone').innerText(), 'Undone')
  })

  t.test('the page for a draft leads the wrong account to the right one', async (t) => {
    const user = await customer()
    const path = `/ai/confirm/${await user.propose('book')}`
    const page = await tab(t, await customer())
    await page.goto(path)
    const login = new URL(await page.getByRole('link', { name: 'Sign in' }).getAttribute('href'))
    t.same(Object.fromEntries(login.searchParams), { returnTo: path, prompt: 'login' })
    await checkPhone(t, page, 'page wrong account')
    await page.request.post('/login', { data: { userId: user.userId } })
    await page.goto(path)
    t.match(await cardWith(page, 'needs_confirmation').innerText(), 'book')
  })
})
