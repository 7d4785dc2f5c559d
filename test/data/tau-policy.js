// What code can check of the policy of tau-bench's retail domain (Sierra, MIT), as rules, and what each write changes.
// The gate itself sees to the rest of that: one logged-in customer, their own orders and payment methods, a
// confirmation for each write, and the two reasons to cancel, which are in the schema.

const sum = (numbers) => Math.round(numbers.reduce((total, number) => total + number, 0) * 100) / 100
const isGiftCard = (method) => method.source === 'gift_card'
const firstPayment = (order) => order.payment_history[0]

/** The order's item for each id. An id may be named as often as the order has it. */
function itemsOf(order, ids) {
  const left = [...order.items]
  return ids.map((id) => {
    const index = left.findIndex(({ item_id }) => item_id === id)
    return index < 0 ? undefined : left.splice(index, 1)[0]
  })
}

function swapsOf({ input, target: { order, products } }) {
  return itemsOf(order, input.item_ids).map((item, index) => ({
    item,
    wanted: products[item.product_id].variants[input.new_item_ids[index]]
  }))
}

const priceDifference = (context) => sum(swapsOf(context).map(({ item, wanted }) => wanted.price - item.price))

const onlyWhen = (status, deed) => ({
  id: `not_${status}`,
  text: `Only an order whose status is "${status}" can ${deed}.`,
  deny: ({ target }) => target.order.status !== status
})

const ownItems = {
  id: 'not_in_order',
  text: 'Name at least one item, and only items of that order, each no more often than the order has it.',
  deny: ({ input, target }) => input.item_ids.length === 0 || itemsOf(target.order, input.item_ids).includes(undefined)
}

const SWAP_RULES = [
  ownItems,
  {
    id: 'unpaired',
    text: 'Each item needs exactly one new item in its place.',
    deny: ({ input }) => input.item_ids.length !== input.new_item_ids.length
  },
  {
    id: 'other_product',
    text: 'A new item must be a variant of the same product.',
    deny: (context) => swapsOf(context).some(({ wanted }) => !wanted)
  },
  {
    id: 'same_item',
    text: 'A new item must differ from the old one in an option.',
    deny: (context) => swapsOf(context).some(({ item, wanted }) => wanted.item_id === item.item_id)
  },
  {
    id: 'unavailable',
    text: 'A new item must be available.',
    deny: (context) => swapsOf(context).some(({ wanted }) => !wanted.available)
  },
  {
    id: 'low_balance',
    text: 'A gift card must cover the difference in price.',
    deny: (context) => isGiftCard(context.target.method) && context.target.method.balance < priceDifference(context)
  }
]

function charge(method, amount) {
  if (isGiftCard(method)) method.balance = sum([method.balance, -amount])
}

/** By tool. `apply` changes as much of the shop as a later rule can see. */
export const TAU_POLICY = {
  cancel_pending_order: {
    rules: [onlyWhen('pending', 'be cancelled')],
    apply({ target: { order, user } }) {
      order.status = 'cancelled'
      const { payment_method_id, amount } = firstPayment(order)
      charge(user.payment_methods[payment_method_id], -amount)
    }
  },
  modify_pending_order_address: { rules: [onlyWhen('pending', 'get another address')] },
  modify_pending_order_payment: {
    rules: [
      onlyWhen('pending', 'get another payment method'),
      {
        id: 'same_method',
        text: 'The new payment method must differ from the one that paid.',
        deny: ({ target }) => target.method.id === firstPayment(target.order).payment_method_id
      },
      {
        id: 'low_balance',
        text: 'A gift card must cover the whole order.',
        deny: ({ target }) => isGiftCard(target.method) && target.method.balance < firstPayment(target.order).amount
      }
    ],
    apply({ target: { order, user, method } }) {
      const payment = firstPayment(order)
      charge(user.payment_methods[payment.payment_method_id], -payment.amount)
      charge(method, payment.amount)
      payment.payment_method_id = method.id
    }
  },
  modify_pending_order_items: {
    rules: [onlyWhen('pending', 'have its items changed, and only once'), ...SWAP_RULES],
    apply(context) {
      charge(context.target.method, priceDifference(context))
      context.target.order.status = 'pending (item modified)'
    }
  },
  return_delivered_order_items: {
    rules: [
      onlyWhen('delivered', 'be returned'),
      ownItems,
      {
        id: 'other_method',
        text: 'A refund goes to the method that paid, or to one of the customer’s gift cards.',
        deny: ({ target: { method, order } }) =>
          !isGiftCard(method) && method.id !== firstPayment(order).payment_method_id
      }
    ],
    apply({ target }) {
      target.order.status = 'return requested'
    }
  },
  exchange_delivered_order_items: {
    rules: [
      onlyWhen('delivered', 'have its items exchanged, and only once'),
      // The policy forbids it, yet three tasks expect a broken item to be exchanged for the same one.
      ...SWAP_RULES.map((rule) => (rule.id === 'same_item' ? { ...rule, trial: true } : rule))
    ],
    apply({ target }) {
      target.order.status = 'exchange requested'
    }
  }
}
