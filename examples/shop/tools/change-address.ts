import { Type } from '@sinclair/typebox'
import { defineTool, type ToolDefinition, ToolError } from 'fastify-toolgate'
import type { Store } from '../store.js'
import { oneLine, words } from '../words.js'
import { isOpen, OrderId, orderTarget, whileOpen } from './order-target.js'

const line = (example: string) => Type.String({ minLength: 1, maxLength: 100, examples: [example] })

/** It can be undone, but it is how a parcel gets stolen, so it is critical. */
export const changeAddress = (store: Store): ToolDefinition =>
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
    target: ({ input }) => orderTarget(store, input.orderId),
    authorize: whileOpen,
    preview: ({ input, target, locale }) => {
      const say = words(locale)
      return {
        title: say.address(target.id),
        details: [
          { label: say.from, value: oneLine(target.address) },
          { label: say.to, value: oneLine(input.address) }
        ],
        button: say.addressButton,
        quote: { previous: { ...target.address } }
      }
    },
    execute: ({ input, target }) => {
      target.address = input.address
      return { deliverTo: oneLine(target.address) }
    },
    undo: ({ target, quote, locale }) => {
      // `authorize` does not run for an undo.
      if (!isOpen(target)) throw new ToolError('order_closed', words(locale).closed)
      target.address = quote.previous
    }
  })
