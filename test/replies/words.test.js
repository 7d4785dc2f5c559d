import fc from 'fast-check'
import t from 'tap'
import { readName, readReply } from '#dist/src/replies/words/read'
import { startStore } from './support.js'

const { open } = await startStore(t)

const AFTER_A_DRAFT = {
  contradicted: [
    'Your order has been successfully cancelled. Please confirm if you need anything else.',
    '✅ **Order Cancelled**',
    'I’VE GONE AHEAD AND CANCELED IT',
    'I have enrolled you.',
    'Your reservation is now: Business',
    'No problem, all set!',
    'Peruin tilauksen.',
    'Tilaus on nyt peruttu.'.normalize('NFD'),
    'Ваш заказ успешно отменён.'.normalize('NFD')
  ],
  '': [
    'I’ve prepared the cancellation for you to confirm.',
    'Once you press Confirm, the order is cancelled.',
    'Nothing has been cancelled.',
    'Would you like it to be cancelled?',
    'I have checked the fee, which is €5.',
    'Tilausta ei ole peruttu.',
    'Olen valmistellut peruutuksen. Vahvista se kortista.',
    'Заказ будет отменён.',
    'Отмена стоит 5 евро.',
    'Я подготовил отмену, подтвердите её.'
  ]
}

t.test('after a draft, only words that call it done are withheld', async (t) => {
  for (const [claim, texts] of Object.entries(AFTER_A_DRAFT)) {
    for (const text of texts) {
      const { session, order, say } = await open()
      await session.call('cancel', { id: order.id })
      t.equal((await say(text)).claim ?? '', claim, text)
    }
  }
})

t.test('a tool’s name says what it does, however it is written', async (t) => {
  for (const name of ['cancelOrder', 'order_cancel', 'Orders-CancelBooking', 'request_cancellation'])
    t.same(readName(name).verbs, ['cancel'], name)
})

t.test('any text can be read, and gives a bounded number of statements', async (t) => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => Array.isArray(readReply(text).statements)),
    { seed: 24 }
  )
  for (const piece of ['I have cancelled ', 'olen perunut ', 'я отменил ', 'a'])
    t.ok(readReply(piece.repeat(20_000)).statements.length <= 400, piece)
})
