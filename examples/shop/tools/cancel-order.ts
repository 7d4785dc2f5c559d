import { Type } from '@sinclair/typebox'
import { defineTool, drizzleTransaction, type ToolDefinition, ToolError } from 'fastify-toolgate'
import type { Db } from '../db/open.js'
import { updateOrder } from '../db/orders.js'
import { findSlot, isFree } from '../db/slots.js'
import { euros, words } from '../words.js'
import { OrderId, orderTarget, whileOpen } from './order-target.js'

export const cancelOrder = (db: Db): ToolDefinition =>
  defineTool({
    name: 'cancelOrder',
    version: '1',
    description: 'Cancel an order that has not been delivered. A packed order has a cancellation fee.',
    risk: 'critical',
    input: Type.Object({ orderId: OrderId }),
    output: Type.Object({ releasedCents: Type.Integer() }),
    // The change commits together with its record, so a crash cannot leave it in doubt.
    transaction: drizzleTransaction<Db>(db),
    target: ({ input, tx }) => orderTarget(db, input.orderId, tx),
    rules: [whileOpen],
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
    execute: async ({ tx, target, quote }) => {
      await updateOrder(tx, target.id, { status: 'cancelled' })
      return { releasedCents: quote.releasedCents }
    },
    // The goods and the card's reservation are held for an hour.
    undoWindowSeconds: 3600,
    undo: async ({ tx, target: { id, branch, status, slotId }, quote, locale }) => {
      // The gate knows only of later work that went through it.
      if (status !== 'cancelled') throw new ToolError('order_changed', words(locale).changed)
      if (slotId && !isFree(await findSlot(db, { branch, id: slotId }, tx))) {
        throw new ToolError('slot_taken', words(locale).oldSlotTaken)
      }
      await updateOrder(tx, id, { status: quote.previousStatus })
    }
  })
