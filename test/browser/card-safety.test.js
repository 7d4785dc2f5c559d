import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import t from 'tap'
import { needsBrowser } from '../support/browser.js'
import { cardWith, checkEverySize, press, refresh, startCardHost } from './card-host.js'

t.setTimeout(needsBrowser.timeout)

t.test('the script is under 13.5 KB gzipped', async (t) => {
  const { length } = gzipSync(readFileSync(new URL('../../dist/src/ui/confirm/browser/main.js', import.meta.url)))
  t.ok(length < 13_500, `${length} bytes`)
})

t.test('the card can be trusted, and used by anybody', needsBrowser, async (t) => {
  const { customer, open, tab, payments } = await startCardHost(t)
  const isList = (url) => url.pathname === '/ai/actions'

  t.test('markup, script and hidden characters show as text', async (t) => {
    const user = await customer()
    const address = {
      street: '<img src=x onerror=alert(1)>\u202e21 daoR',
      postalCode: '0\u200b2\u{e0041}',
      city: 'חיפה "\\'
    }
    const input = { orderId: user.kettle.id, address }
    await user.propose('changeAddress', input)
    const page = await open(t, user)
    await page.getByText('Exact request').click()
    const text = await page.locator('article').innerText()
    t.match(await page.locator('dd').last().innerText(), '<img src=x onerror=alert(1)>')
    t.notMatch(text, /\p{Cf}/u)
    t.equal(await page.locator('img').count(), 0)
    const request = await page.locator('pre').innerText()
    t.same(JSON.parse(request.replace('changeAddress', '')), input, 'the exact request loses nothing')
    t.equal(await page.locator('pre bdi', { hasText: 'חיפה' }).count(), 1)
  })

  t.test('a press that lands on a draft which has just swapped in does nothing', async (t) => {
    const user = await customer()
    await user.refund(10)
    const page = await open(t, user)
    await page.getByRole('button', { name: 'Refund €10.00' }).click({ trial: true })
    const sent = []
    page.on('request', (request) => request.method() === 'POST' && sent.push(request.url()))
    // At the very moment of the swap, whichever poll brings it.
    await page.locator('toolgate-confirm').evaluate((card) => {
      const pressNow = () => {
        const button = card.shadowRoot.querySelector('[name=confirm]')
        button.click()
        globalThis.pressed = button.textContent
      }
      card.addEventListener('toolgate:change', pressNow, { once: true })
    })
    await user.refund(90)
    await refresh(page)
    t.equal(await page.evaluate(() => globalThis.pressed), 'Refund €90.00')
    await refresh(page)
    t.same(sent, [])
    await page.getByRole('button', { name: 'Refund €90.00' }).dblclick()
    await cardWith(page, 'succeeded').waitFor()
    t.equal(sent.length, 1, 'a double click sends one request')
    t.equal(await payments.refundedCents(user.tent.id), 9000)
  })

  t.test('a tap does nothing if the page has just scrolled another button under it', async (t) => {
    const user = await customer()
    await user.confirm(await user.cancel())
    await user.cancel(user.backpack)
    const page = await tab(t, user, { viewport: { width: 375, height: 500 }, hasTouch: true })
    await page.clock.install()
    await page.goto('/host')
    await page.addStyleTag({ content: 'main { padding-block: 100vh }' })
    const [confirm, undo] = [page.locator('[name=confirm]'), page.locator('[name=undo]')]
    await confirm.click({ trial: true })
    await page.clock.pauseAt(await page.evaluate(() => Date.now() + 20_000))
    await page.clock.runFor(1000)
    const [aim, other] = [await confirm.boundingBox(), await undo.boundingBox()]
    await page.evaluate((by) => scrollBy(0, by), other.y - aim.y)
    const tap = () => page.touchscreen.tap(aim.x + 20, aim.y + 20)
    await tap()
    t.equal(await undo.getAttribute('aria-busy'), 'false')
    await page.clock.runFor(1000)
    await tap()
    await cardWith(page, 'undone').waitFor()
  })

  t.test('a confirmation whose answer is lost is looked up', async (t) => {
    const user = await customer()
    await user.cancel()
    const page = await open(t, user)
    await page.route('**/confirm', (route) => route.abort(), { times: 1 })
    await press(page, 'Cancel the order')
    t.match(await cardWith(page, 'needs_confirmation').getByRole('alert').innerText(), 'No answer came')

    await page.route('**/confirm', (route) => route.fetch().then(() => route.abort()))
    await press(page, 'Cancel the order')
    await cardWith(page, 'succeeded').waitFor()
    t.equal(await page.getByRole('alert').count(), 0)
  })

  t.test('polling slows down, stops in a hidden tab and waits out a 429', async (t) => {
    const user = await customer()
    await user.cancel()
    const page = await tab(t, user)
    await page.clock.install()
    await page.goto('/host')
    await page.getByRole('timer').waitFor()
    // Answered in the page from here on, so that simulated time need not wait for the network.
    await page.evaluate(async () => {
      const answer = await (await fetch('/ai/actions')).json()
      Object.assign(globalThis, { polls: 0, answer: { ok: true, headers: new Headers(), json: () => answer } })
      globalThis.fetch = async () => ++globalThis.polls && globalThis.answer
    })
    // Real time stops counting, and the polls start from a known moment with none on its way.
    await refresh(page)
    await page.clock.pauseAt(await page.evaluate(() => Date.now() + 20_000))
    await refresh(page)
    async function pollsInAMinute() {
      await page.evaluate(() => Object.assign(globalThis, { polls: 0 }))
      await page.clock.runFor(60_000)
      return page.evaluate(() => globalThis.polls)
    }
    const first = await pollsInAMinute()
    t.ok(first >= 5 && first <= 9, `${first} in the first minute`)
    t.equal(await pollsInAMinute(), 4)

    await page.evaluate(() => {
      Object.assign(globalThis.answer, { ok: false, status: 429, json: () => ({ retryAfterSeconds: 60 }) })
    })
    t.equal(await pollsInAMinute(), 1)
    t.equal(await page.locator('article').count(), 1, 'the draft stays on screen')
    await page.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }))
    t.equal(await pollsInAMinute(), 0)
  })

  t.test('many refresh() calls share a request; an empty session-id asks for nothing', async (t) => {
    const user = await customer()
    await user.cancel()
    const page = await tab(t, user)
    await page.clock.install()
    await page.goto('/host?session-id=')
    await refresh(page)
    t.equal(await page.locator('article').count(), 0)
    // With its timers stopped, the card adds no poll of its own to the count.
    await page.clock.pauseAt(await page.evaluate(() => Date.now() + 20_000))
    let requests = 0
    page.on('request', (request) => isList(new URL(request.url())) && requests++)
    await page.locator('toolgate-confirm').evaluate((card, id) => {
      card.setAttribute('session-id', id)
      return Promise.all(Array.from({ length: 50 }, () => card.refresh()))
    }, user.chat.id)
    t.equal(await page.locator('article').count(), 1)
    t.equal(requests, 1)
  })

  t.test('it works by keyboard, and focus never lands on Undo', async (t) => {
    const user = await customer()
    await user.cancel()
    const page = await open(t, user)
    const focused = () => page.locator('toolgate-confirm').evaluate((card) => card.shadowRoot.activeElement?.localName)
    for (const [button, status] of [
      ['confirm', 'succeeded'],
      ['undo', 'undone']
    ]) {
      await page.locator(`[name=${button}][aria-disabled=false]`).waitFor()
      await page.keyboard.press('Tab')
      await page.keyboard.press('Enter')
      await cardWith(page, status).waitFor()
      t.equal(await focused(), 'article')
    }
    t.match(await page.getByRole('status').innerText(), /Cancel order \d+: Undone/)
  })

  t.test('it speaks Finnish and Russian, and takes a team’s own texts and colours', async (t) => {
    for (const [lang, words] of [
      ['fi-FI', /jäljellä.*Peruuta tilaus.*Hylkää/s],
      ['ru', /осталось.*Отклонить/s]
    ]) {
      const user = await customer({ locale: lang })
      await user.cancel()
      const page = await open(t, user, { lang })
      t.match(await page.locator('article').innerText(), words)
      await page.locator('toolgate-confirm').evaluate((card) => {
        card.texts = { decline: 'Nej tack' }
        card.style.setProperty('--toolgate-accent', 'rgb(1, 2, 3)')
      })
      t.equal(await page.locator('[name=decline]').innerText(), 'Nej tack')
      const colour = await page.locator('[name=confirm]').evaluate((button) => getComputedStyle(button).backgroundColor)
      t.equal(colour, 'rgb(1, 2, 3)')
    }
  })

  t.test('no serious accessibility violation and no sideways scroll, narrow or wide, light or dark', async (t) => {
    const user = await customer()
    await user.confirm(await user.cancel(user.backpack))
    await user.confirm(await user.refund(20))
    t.teardown(() => Object.assign(payments, { condition: 'working' }))
    payments.condition = 'declining'
    await user.confirm(await user.refund(30))
    await user.confirm(await user.refund(300))
    await user.refund(20)
    const address = { street: 'W'.repeat(100), postalCode: '1', city: 'Espoo' }
    await user.propose('changeAddress', { orderId: user.kettle.id, address })
    const page = await open(t, user)
    await page.getByText('Exact request').last().click()
    await page.locator('[name=confirm]').last().click({ trial: true })
    await checkEverySize(t, page)
  })
})
