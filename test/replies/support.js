import { ToolError } from 'fastify-toolgate'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

export const waits = (title) => `“${title}” has not been done yet. It is waiting for you to confirm it.`
export const REFUSED = 'A requested change was not made.'

export function fail() {
  throw new ToolError('locked', 'It is locked.')
}

/** An app with the store's tools. `open` gives a new user with an order and a chat in process. */
export async function startStore(t, options = {}) {
  const store = createStore()
  const world = await startApp(t, { tools: store.tools, ...options })
  async function open({ locale, ...who } = {}) {
    const user = world.user(who)
    const session = await world.app.toolgate.openSession(user.principal, { locale })
    const order = store.addOrder(user)
    const refund = (cents = 3000, { id } = order) => session.call('refund', { id, cents })
    return { user, session, order, refund, say: (text, more) => session.reply({ text, ...more }) }
  }
  return { ...world, store, open }
}
