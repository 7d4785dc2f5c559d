import { Type } from '@sinclair/typebox'
import type { Rule, Target } from 'fastify-toolgate'
import type { Db } from '../db/open.js'
import { findOrder, isOpen } from '../db/orders.js'
import type { Order } from '../db/tables.js'
import { inEachLanguage } from '../words.js'

export const OrderId = Type.String({ maxLength: 20, description: 'The order number.', examples: ['1042'] })

/** Says whose order it is. The gate, not the shop, compares that with the caller. With `tx`, it locks the row. */
export async function orderTarget(db: Db, orderId: string, tx?: Db): Promise<Target<Order> | undefined> {
  const order = await findOrder(db, orderId, tx)
  return order && { ref: `order:${order.id}`, tenantId: order.branch, ownerId: order.customerId, data: order }
}

export const whileOpen: Rule<{ target: Order }> = {
  id: 'order_closed',
  text: inEachLanguage('mustBeOpen'),
  deny: ({ target }) => !isOpen(target)
}
