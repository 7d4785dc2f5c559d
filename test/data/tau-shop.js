// The seven writes of tau-bench's retail domain (Sierra, MIT), on real tables, under the rules of its policy.
import { defineTool, deny } from 'fastify-toolgate'
import { run } from '../bookings/clinic.js'
import { readTau, TAU_TENANT } from './tau-tools.js'

const cents = (amount) => Math.round(amount * 100) / 100
const total = (items) => cents(items.reduce((sum, { price }) => sum + price, 0))
const addressIn = ({ order_id, user_id, ...address }) => address
const entry = (amount, method) => ({
  transaction_type: amount > 0 ? 'payment' : 'refund',
  amount: Math.abs(amount),
  payment_method_id: method
})

class Refused extends Error {}
function must(condition, reason) {
  if (!condition) throw new Refused(reason)
}

/** The order's items with these ids, each taken once. */
function itemsIn({ items }, ids) {
  const left = [...items]
  return ids.map((id) => {
    const index = left.findIndex((item) => item.item_id === id)
    must(index >= 0, 'no_such_item')
    return left.splice(index, 1)[0]
  })
}

function mustCover(method, amount) {
  must(method, 'no_such_method')
  must(method.source !== 'gift_card' || method.balance >= amount, 'balance_too_low')
}

/** Each write gives the fields that it sets on its row, or throws. It is told the row, its input and the user. */
function writesOver(products) {
  function swap(order, input, user) {
    const old = itemsIn(order, input.item_ids)
    const items = old.map((item, index) => {
      const variant = products[item.product_id].variants[input.new_item_ids[index]]
      must(variant?.available, 'not_available')
      return { ...item, item_id: variant.item_id, price: variant.price, options: variant.options }
    })
    const difference = cents(total(items) - total(old))
    mustCover(user.payment_methods[input.payment_method_id], difference)
    return { difference, items: order.items.map((item) => items[old.indexOf(item)] ?? item) }
  }
  const when = (status, write) => (order, input, user) => {
    must(order.status === status, `not_${status}`)
    return write(order, input, user)
  }
  return {
    modify_user_address: (_, input) => ({ address: addressIn(input) }),
    modify_pending_order_address: when('pending', (_, input) => ({ address: addressIn(input) })),
    cancel_pending_order: when('pending', ({ payment_history: paid }, { reason }) => ({
      status: 'cancelled',
      cancel_reason: reason,
      payment_history: [...paid, ...paid.map(({ amount, payment_method_id: method }) => entry(-amount, method))]
    })),
    modify_pending_order_payment: when(
      'pending',
      ({ payment_history: [paid] }, { payment_method_id: method }, user) => {
        must(method !== paid.payment_method_id, 'same_method')
        mustCover(user.payment_methods[method], paid.amount)
        return { payment_history: [paid, entry(paid.amount, method), entry(-paid.amount, paid.payment_method_id)] }
      }
    ),
    modify_pending_order_items: when('pending', (order, input, user) => {
      const { difference, items } = swap(order, input, user)
      const history = [...order.payment_history, entry(difference, input.payment_method_id)]
      return { status: 'pending (item modified)', items, payment_history: history }
    }),
    exchange_delivered_order_items: when('delivered', (order, input, user) => ({
      status: 'exchange requested',
      exchange: { ...input, difference: swap(order, input, user).difference }
    })),
    return_delivered_order_items: when('delivered', (order, input, user) => {
      const method = input.payment_method_id
      const isOriginal = method === order.payment_history[0].payment_method_id
      must(isOriginal || user.payment_methods[method]?.source === 'gift_card', 'other_method')
      return { status: 'return requested', returned: { method, items: itemsIn(order, input.item_ids) } }
    })
  }
}

/** `client` leads to an empty database. */
export async function openShop(folder, client) {
  const db = readTau(folder, 'db')
  const writes = writesOver(db.products)
  const query = (tx, text, ...values) => (tx ? client.query(tx, text, values) : run(client, text, values))
  const read = async (tx, table, id) => {
    const [row] = await query(tx, `select data::text from ${table} where id = $1::text`, id)
    return row && JSON.parse(row.data)
  }
  const update = (tx, table, id, fields) =>
    query(tx, `update ${table} set data = data || $2::text::jsonb where id = $1::text`, id, JSON.stringify(fields))
  const placeOf = ({ order_id, user_id }) => (order_id ? ['orders', order_id] : ['users', user_id])
  for (const table of ['users', 'orders']) await query(null, `create table ${table} (id text primary key, data jsonb)`)

  const decide = async (name, { tx, target, input }) =>
    writes[name](target, input, await read(tx, 'users', target.user_id ?? input.user_id))

  /** A gift card is charged and refunded at once. */
  async function execute(name, context) {
    const { tx, target, input } = context
    const fields = await decide(name, context)
    await update(tx, ...placeOf(input), fields)
    for (const paid of fields.payment_history?.slice(target.payment_history.length) ?? []) {
      const { payment_methods: methods } = await read(tx, 'users', target.user_id)
      const card = methods[paid.payment_method_id]
      if (card.source !== 'gift_card') continue
      card.balance = cents(card.balance + (paid.transaction_type === 'refund' ? paid.amount : -paid.amount))
      await update(tx, 'users', target.user_id, { payment_methods: methods })
    }
    return {}
  }
  const orReason = (error) => (error instanceof Refused ? error.message : Promise.reject(error))

  const toolOf = ({ name, description, parameters }, transaction) =>
    defineTool({
      name,
      version: '1',
      description,
      risk: 'critical',
      input: parameters,
      output: { type: 'object', properties: {} },
      transaction,
      async target({ tx, input }) {
        const data = await read(tx, ...placeOf(input))
        return (
          data && { ref: placeOf(input).join(':'), tenantId: TAU_TENANT, ownerId: data.user_id ?? input.user_id, data }
        )
      },
      authorize: (context) =>
        decide(name, context).then(
          () => true,
          async (error) => deny(await orReason(error))
        ),
      // It shows the row as it will find it, so a step that did not build on an earlier one would turn stale.
      preview: async (context) => ({
        title: name.replaceAll('_', ' '),
        details: [
          { label: 'Status', value: context.target.status ?? '' },
          { label: 'Address', value: `${context.target.address.address1}, ${context.target.address.city}` }
        ],
        quote: await decide(name, context)
      }),
      changes: ({ quote }) => quote,
      execute: (context) => execute(name, context)
    })

  return {
    tools: (transaction) => readTau(folder, 'tools').flatMap((tool) => (tool.writes ? toolOf(tool, transaction) : [])),
    async reset() {
      for (const table of ['users', 'orders']) {
        await query(null, `delete from ${table}`)
        await query(null, `insert into ${table} select * from jsonb_each($1::text::jsonb)`, JSON.stringify(db[table]))
      }
    },
    /** Makes a call with no gate. Resolves to the reason if the rules refuse it. */
    async callDirectly({ name, arguments: input }) {
      const target = await read(null, ...placeOf(input))
      return execute(name, { target, input }).then(() => undefined, orReason)
    },
    state: () => query(null, 'select id, data::text from users union all select id, data::text from orders order by 1')
  }
}
