import { EventEmitter, once } from 'node:events'
import { Type } from '@sinclair/typebox'
import { defineTool, deny } from 'fastify-toolgate'
import t from 'tap'
import { needsBrowser } from '../support/browser.js'
import { cardWith, heard, press, startCardHost } from './card-host.js'

const backend = Object.assign(new EventEmitter(), { refusal: undefined })
const book = defineTool({
  name: 'book',
  version: '1',
  description: 'Book a table.',
  risk: 'critical',
  input: Type.Object({}),
  output: Type.Object({}),
  target: 'self',
  timeoutMs: 60_000,
  authorize: () => !backend.refusal || deny('closed', backend.refusal),
  preview: () => ({ title: 'Book a <i>table</i>' }),
  execute: async () => {
    const released = once(backend, 'release')
    backend.emit('started')
    await released
    return {}
  },
  undo: () => Promise.reject(new Error('The connection was lost'))
})

t.setTimeout(needsBrowser.timeout)

t.test('the card, when the target system is slow or changes its mind', needsBrowser, async (t) => {
  const { customer, open } = await startCardHost(t, { tools: [book] })

  t.test(
    'a reload during the write shows it running, then done; an undo with no answer is said to be so',
    async (t) => {
      const user = await customer()
      await user.propose('book')
      const page = await open(t, user)
      await Promise.all([once(backend, 'started'), press(page, 'Book a <i>table</i>')])
      t.equal(await page.locator('[name=confirm]').getAttribute('aria-busy'), 'true')
      await page.reload()
      t.match(await cardWith(page, 'running').innerText(), 'In progress')
      backend.emit('release')
      await cardWith(page, 'succeeded').waitFor()
      t.match(await heard(page), [{ name: 'settled', status: 'succeeded' }])

      await press(page, 'Undo')
      await page.getByText('The undo may have gone through').waitFor()
      await page.reload()
      t.match(await page.locator('article').innerText(), 'The undo may have gone through')
      t.equal(await page.getByRole('button').count(), 0)
    }
  )

  t.test('a refusal at the last check gives the tool’s words, as text', async (t) => {
    const user = await customer()
    await user.propose('book')
    const page = await open(t, user)
    backend.refusal = 'We are <b>closed</b>\u202e.'
    await press(page, 'Book a <i>table</i>')
    const text = await cardWith(page, 'denied').innerText()
    t.match(text, /We are <b>closed<\/b>.*Nothing was done\./)
    t.notMatch(text, /\p{Cf}/u)
  })
})
