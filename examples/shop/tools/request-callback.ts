import { Type } from '@sinclair/typebox'
import { defineTool, type ToolDefinition } from 'fastify-toolgate'
import type { Store } from '../store.js'
import { words } from '../words.js'

/** Harmless and easy to take back, so it runs at once and the customer gets a receipt with Undo. */
export const requestCallback = (store: Store): ToolDefinition =>
  defineTool({
    name: 'requestCallback',
    version: '1',
    description: 'Ask customer service to phone the customer on the next working day.',
    risk: 'reversible',
    input: Type.Object({
      phone: Type.String({ pattern: '^\\+?[0-9][0-9 ()-]{5,19}$', examples: ['+358 40 555 0142'] }),
      time: Type.Union([Type.Literal('morning'), Type.Literal('afternoon')], { examples: ['morning'] })
    }),
    output: Type.Object({ callbackId: Type.String() }),
    limits: { sessionCalls: 5 },
    target: 'self',
    preview: ({ input, locale }) => {
      const say = words(locale)
      return {
        title: say.callback,
        details: [
          { label: say.phone, value: input.phone },
          { label: say.time, value: say[input.time] }
        ]
      }
    },
    idempotent: true,
    execute: ({ input, principal, idempotencyKey }) => {
      store.callbacks.set(idempotencyKey, { customerId: principal.userId, ...input })
      return { callbackId: idempotencyKey }
    },
    undo: ({ output }) => store.callbacks.delete(output.callbackId)
  })
