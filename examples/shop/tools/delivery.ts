import { Type } from '@sinclair/typebox'
import { anyone, defineTool, drizzleTransaction, type ToolDefinition, ToolError } from 'fastify-toolgate'
import type { Db } from '../db/open.js'
import { isOpen, updateOrder } from '../db/orders.js'
import { dropHold, findSlot, freeSlots, hold, isFree } from '../db/slots.js'
import { SLOT_IDS, type SlotId } from '../db/tables.js'
import { inEachLanguage, slotName, words } from '../words.js'
import { OrderId, orderTarget } from './order-target.js'

const Slot = Type.Unsafe<SlotId>(Type.String({ enum: SLOT_IDS, examples: ['tue-morning'] }))

export const listDeliverySlots = (db: Db): ToolDefinition =>
  defineTool({
    name: 'listDeliverySlots',
    version: '1',
    description: 'The delivery slots of the coming week that are free at the customer’s branch.',
    risk: 'personal',
    input: Type.Object({}),
    output: Type.Object({ slots: Type.Array(Slot) }),
    target: 'self',
    execute: async ({ tenantId = '' }) => ({ slots: await freeSlots(db, tenantId) })
  })

/** The slot is kept for the customer while they read the draft. */
export const bookDelivery = (db: Db): ToolDefinition =>
  defineTool({
    name: 'bookDelivery',
    version: '1',
    description: 'Book a delivery slot for an order that has not been delivered, or move its delivery to another slot.',
    risk: 'critical',
    input: Type.Object({ orderId: OrderId, slotId: Slot }),
    output: Type.Object({ orderId: Type.String(), slotId: Slot }),
    transaction: drizzleTransaction<Db>(db),
    target: async ({ input, tx }) => {
      const owned = await orderTarget(db, input.orderId, tx)
      if (!owned) return undefined
      const order = owned.data
      const slot = await findSlot(db, { branch: order.branch, id: input.slotId }, tx)
      if (!slot) return undefined
      return {
        ref: `slot:${slot.id}`,
        tenantId: slot.branch,
        // A slot is nobody's, but the order has to be the caller's.
        ownerId: anyone,
        related: [owned],
        // A move also changes the order, and the slot that it leaves.
        locks: order.slotId ? [owned.ref, `slot:${order.slotId}`] : [owned.ref],
        data: { order, slot }
      }
    },
    rules: [
      { id: 'order_closed', text: inEachLanguage('mustBeOpen'), deny: ({ target }) => !isOpen(target.order) },
      {
        id: 'already_booked',
        text: inEachLanguage('alreadyBooked'),
        deny: ({ target }) => target.order.slotId === target.slot.id
      },
      {
        id: 'slot_taken',
        text: inEachLanguage('mustBeFree'),
        deny: ({ target, actionId }) => !isFree(target.slot, actionId)
      }
    ],
    preview: ({ target: { order, slot }, locale }) => {
      const say = words(locale)
      const from = order.slotId ? [{ label: say.oldTime, value: slotName(order.slotId, locale) }] : []
      return {
        title: (order.slotId ? say.move : say.book)(order.id),
        details: [...from, { label: say.delivery, value: slotName(slot.id, locale) }],
        button: order.slotId ? say.moveButton : say.bookButton,
        quote: { previousSlotId: order.slotId }
      }
    },
    // Picking another slot for the same order ends the earlier draft, in any chat, and so frees its slot.
    replaces: ({ input }) => input.orderId,
    reserve: ({ target: { slot }, actionId, previousActionId, expiresAt, locale }) =>
      db.transaction(async (tx) => {
        const current = await findSlot(db, slot, tx)
        if (!isFree(current, actionId, previousActionId)) throw new ToolError('slot_taken', words(locale).slotTaken)
        await hold(tx, slot, actionId, expiresAt)
      }),
    release: ({ actionId }) => dropHold(db, actionId),
    execute: async ({ tx, target: { order, slot }, actionId }) => {
      await updateOrder(tx, order.id, { slotId: slot.id })
      await dropHold(tx, actionId)
      return { orderId: order.id, slotId: slot.id }
    },
    undo: async ({ tx, target: { order, slot }, quote: { previousSlotId }, locale }) => {
      const say = words(locale)
      if (!isOpen(order)) throw new ToolError('order_closed', say.closed)
      if (order.slotId !== slot.id) throw new ToolError('order_changed', say.changed)
      if (previousSlotId && !isFree(await findSlot(db, { branch: order.branch, id: previousSlotId }, tx))) {
        throw new ToolError('slot_taken', say.oldSlotTaken)
      }
      await updateOrder(tx, order.id, { slotId: previousSlotId })
    },
    receipt: ({ output, locale }) => ({
      title: words(locale).booked(output.orderId),
      details: [{ label: words(locale).delivery, value: slotName(output.slotId, locale) }]
    })
  })
