import { Type } from '@sinclair/typebox'
import { type Denial, deny, type Target } from 'fastify-toolgate'
import type { Order, Store } from '../store.js'
import { words } from '../words.js'

export const OrderId = Type.String({ maxLength: 20, description: 'The order number.', examples: ['1042'] })

/** Says whose order it is. The gate, not the shop, compares that with the caller. */
export function orderTarget(store: Store, orderId: string): Target<Order> | undefined {
  const order = store.orders.get(orderId)
  return order && { ref: `order:${order.id}`, tenantId: order.branch, ownerId: order.customerId, data: order }
}

export const isOpen = (order: Order): boolean => order.status === 'placed' || order.status === 'packed'

export const whileOpen = ({ target, locale }: { target: Order; locale: string }): true | Denial =>
  isOpen(target) || deny('order_closed', words(locale).closed)
