import { Type } from '@sinclair/typebox'
import { defineTool, type ToolDefinition } from 'fastify-toolgate'
import type { Store } from '../store.js'
import { euros, words } from '../words.js'
import { OrderId, orderTarget, whileOpen } from './order-target.js'

export const cancelOrder = (store: Store): ToolDefinition =>
  defineTool({
    name: 'cancelOrder',
    version: '1',
    description: 'Cancel an order that has not been delivered. A packed order has a cancellation fee.',
    risk: 'critical',
    input: Type.Object({ orderId: OrderId }),
    output: Type.Object({ releasedCents: Type.Integer() }),
    target: ({ input }) => orderTarget(store, input.orderId),
    authorize: whileOpen,
    // If the fee changes before the customer confirms, this comes out differently and the draft is stale.
    preview: ({ target, locale }) => {
      const say = words(locale)
      const releasedCents = target.totalCents - target.cancellationFeeCents
      return {
        title: say.cancel(target.id),
        details: [
          { label: say.item, value: say[target.product] },
          { label: say.fee, value: euros(target.cancellationFeeCents, locale) },
          { label: say.released, value: euros(releasedCents, locale) }
        ],
        button: say.cancelButton,
        quote: { releasedCents, previousStatus: target.status }
      }
    },
    execute: ({ target, quote }) => {
      target.status = 'cancelled'
      return { releasedCents: quote.releasedCents }
    },
    // The goods and the card's reservation are held for an hour.
    undoWindowSeconds: 3600,
    undo: ({ target, quote }) => {
      target.status = quote.previousStatus
    }
  })
