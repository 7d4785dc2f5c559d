import type { ToolDefinition } from 'fastify-toolgate'
import type { Payments } from '../payments.js'
import type { Store } from '../store.js'
import { cancelOrder } from './cancel-order.js'
import { changeAddress } from './change-address.js'
import { getOpeningHours, getReviews } from './information.js'
import { getOrderStatus, listOrders } from './order-status.js'
import { refundOrder } from './refund-order.js'
import { requestCallback } from './request-callback.js'

export const shopTools = (store: Store, payments: Payments): ToolDefinition[] => [
  getOpeningHours,
  getReviews(store),
  listOrders(store),
  getOrderStatus(store),
  requestCallback(store),
  cancelOrder(store),
  changeAddress(store),
  refundOrder(store, payments)
]
