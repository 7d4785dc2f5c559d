import { Type } from '@sinclair/typebox'
import { defineTool, drizzleTransaction, type ToolDefinition, ToolError } from 'fastify-toolgate'
import type { Db } from '../db/open.js'
import { isOpen, updateOrder } from '../db/orders.js'
import { inEachLanguage, oneLine, words } from '../words.js'
import { OrderId, orderTarget, whileOpen } from './order-target.js'

const line = (example: string) => Type.String({ minLength: 1, maxLength: 100, examples: [example] })

/** It can be undone, but it is how a parcel gets stolen, so it is critical. */
export const changeAddress = (db: Db): ToolDefinition =>
  defineTool({
    name: 'changeAddress',
    version: '1',
    description: 'Change the delivery address of an order that has not been delivered.',
    risk: 'critical',
    input: Type.Object({
      orderId: OrderId,
      address: Type.Object({ street: line('Birch Lane 5'), postalCode: line('02100'), city: line('Espoo') })
    }),
    output: Type.Object({ deliverTo: Type.String() }),
    transaction: drizzleTransaction<Db>(db),
    target: ({ input, tx }) => orderTarget(db, input.orderId, tx),
    rules: [
      whileOpen,
      {
        id: 'address_incomplete',
        text: inEachLanguage('wholeAddress'),
        deny: ({ input }) => Object.values(input.address).some((part) => !/[\p{L}\p{N}]/u.test(part))
      }
    ],
    preview: ({ input, target, locale }) => {
      const say = words(locale)
      return {
        title: say.address(target.id),
        details: [
          { label: say.from, value: oneLine(target.address) },
          { label: say.to, value: oneLine(input.address) }
        ],
        button: say.addressButton,
        quote: { previous: target.address }
      }
    },
    execute: async ({ tx, input, target }) => {
      await updateOrder(tx, target.id, { address: input.address })
      return { deliverTo: oneLine(input.address) }
    },
    undo: async ({ tx, target, quote, output, locale }) => {
      // The rules are not asked about an undo.
      if (!isOpen(target)) throw new ToolError('order_closed', words(locale).closed)
      if (oneLine(target.address) !== output.deliverTo) throw new ToolError('order_changed', words(locale).changed)
      await updateOrder(tx, target.id, { address: quote.previous })
    }
  })
