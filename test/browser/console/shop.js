// A small shop with the real plugin mounted, for the console's tests, screenshot and benchmark.
import { Type } from '@sinclair/typebox'
import Fastify from 'fastify'
import toolgate, { defineTool } from 'fastify-toolgate'
import { ROLES } from '#dist/src/contract/common'
import { freshDatabase } from '../../support/database.js'

const STAFF_ROLES = ROLES.filter((role) => role !== 'toolgate:admin')

/** A login is `name` or `name@tenant`. Staff are named after their role; `lead` has every role but admin. */
function principalOf(login) {
  const [, userId, tenantId = 'northwind'] = login.match(/^([^@]+)(?:@(.+))?$/)
  const roles = userId === 'lead' ? STAFF_ROLES : ROLES.filter((role) => role === `toolgate:${userId}`)
  return { userId, tenantId, roles }
}

function resolve({ headers }) {
  const login = headers.authorization?.match(/^Bearer token-of-(.+)/) ?? headers.cookie?.match(/login=([^;]+)/)
  return login ? principalOf(login[1]) : null
}

const euros = (cents) => `€${(cents / 100).toFixed(2)}`

function toolsOver(orders) {
  const orderId = Type.String({ maxLength: 40 })
  const onOrder = {
    version: '1',
    output: Type.Object({ state: Type.String() }),
    target: ({ input }) => {
      const order = orders.get(input.orderId)
      return order && { ref: `order:${order.id}`, tenantId: 'northwind', ownerId: order.owner, data: order }
    }
  }
  return [
    defineTool({
      ...onOrder,
      name: 'getOrder',
      description: 'Look up the state of one of the customer’s orders.',
      risk: 'personal',
      input: Type.Object({ orderId }),
      execute: ({ target }) => target
    }),
    defineTool({
      ...onOrder,
      name: 'setDeliveryNote',
      description: 'Leave a note for the courier.',
      risk: 'reversible',
      input: Type.Object({ orderId, note: Type.String({ maxLength: 300 }) }),
      preview: ({ input }) => ({
        title: `Leave a note on order ${input.orderId}`,
        details: [{ label: 'Note', value: input.note }]
      }),
      execute: ({ input, target }) => Object.assign(target, { note: input.note }),
      undo: ({ target }) => {
        if (target.courierHangsUp) throw new Error('socket hang up')
        delete target.note
      }
    }),
    defineTool({
      ...onOrder,
      name: 'refundOrder',
      description: 'Refund an order to the card that paid for it.',
      risk: 'critical',
      input: Type.Object({ orderId, why: Type.Optional(Type.String({ maxLength: 300 })) }),
      rules: [
        { id: 'already_refunded', text: 'It is already refunded.', deny: ({ target }) => target.state !== 'paid' },
        {
          id: 'fraud',
          text: 'A flagged order is not refunded.',
          deny: ({ target }) => target.flagged === true,
          internal: true
        },
        {
          id: 'large',
          text: 'A refund of €200 or more needs a second person.',
          approval: ({ target }) => target.cents >= 20_000
        },
        {
          id: 'medium',
          text: 'A refund of €50 or more needs a second person.',
          approval: ({ target }) => target.cents >= 5000,
          trial: true
        }
      ],
      limits: { sessionCalls: 20 },
      preview: ({ input, target, locale }) => ({
        title: `${locale === 'fi' ? 'Hyvitä tilaus' : 'Refund order'} ${target.id}`,
        details: [
          { label: 'Item', value: target.item },
          { label: 'Amount', value: euros(target.cents) },
          ...(input.why ? [{ label: 'Why', value: input.why }] : [])
        ]
      }),
      execute: ({ target }) => {
        if (target.bankHangsUp) throw new Error('socket hang up')
        return Object.assign(target, { state: 'refunded' })
      }
    })
  ]
}

export async function startShop(t, { prefix = '/ai', moreTools = [], ...options } = {}) {
  const orders = new Map()
  const app = Fastify({ forceCloseConnections: true, pluginTimeout: 120_000 })
  const fresh = options.database ? undefined : await freshDatabase()
  const close = () => app.close().then(fresh?.drop)
  t?.teardown(close)
  await app.register(toolgate, {
    ...fresh?.options,
    prefix,
    tools: [...toolsOver(orders), ...moreTools],
    auth: { resolve, refresh: (principal) => principal },
    ...options
  })
  const origin = await app.listen({ host: '127.0.0.1', port: 0 })

  async function ask(who, method, path, payload) {
    const headers = { authorization: `Bearer token-of-${who}` }
    return (await app.inject({ method, url: prefix + path, headers, payload })).json()
  }
  const read = (who, { actionId }) => ask(who, 'GET', `/actions/${actionId}`)
  const confirm = async (who, actionId) =>
    ask(who, 'POST', `/actions/${actionId}/confirm`, { digest: (await read(who, { actionId })).digest })

  function order(owner, fields) {
    const id = String(1042 + orders.size)
    orders.set(id, { id, owner, item: 'Wool blanket', cents: 5900, state: 'paid', ...fields })
    return orders.get(id)
  }
  const chat = (who, options) => app.toolgate.openSession(principalOf(who), options)

  /** A new order whose refund its owner has asked for and confirmed. */
  async function refund(owner, fields, why) {
    const bought = order(owner, fields)
    const session = await chat(owner)
    const draft = await session.call('refundOrder', { orderId: bought.id, ...(why && { why }) })
    await confirm(owner, draft.actionId)
    return { order: bought, session, actionId: draft.actionId, status: async () => (await read(owner, draft)).status }
  }

  return { app, close, origin, url: `${origin}${prefix}/console`, ask, order, chat, confirm, refund }
}
