import { Type } from '@sinclair/typebox'
import { eq } from 'drizzle-orm'
import { defineTool, type ToolDefinition } from 'fastify-toolgate'
import type { Db } from '../db/open.js'
import { callbacks } from '../db/tables.js'
import { words } from '../words.js'

const Time = Type.Union([Type.Literal('morning'), Type.Literal('afternoon')], { examples: ['morning'] })

/** Harmless and easy to take back, so for a customer it runs at once, with Undo. A guest confirms it first. */
export const requestCallback = (db: Db): ToolDefinition =>
  defineTool({
    name: 'requestCallback',
    version: '2',
    description: 'Ask customer service to phone the customer on the next working day. It needs no login.',
    risk: 'reversible',
    input: Type.Object({
      phone: Type.String({ pattern: '^\\+?[0-9][0-9 ()-]{5,19}$', examples: ['+358 40 555 0142'] }),
      time: Time
    }),
    output: Type.Object({ callbackId: Type.String(), number: Type.Integer(), phone: Type.String(), time: Time }),
    limits: { sessionCalls: 5 },
    target: 'self',
    guests: true,
    rules: [{ id: 'guest', text: 'A guest confirms the request first.', confirm: ({ principal }) => !principal }],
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
    execute: async ({ input, principal, tenantId, idempotencyKey: id }) => {
      await db
        .insert(callbacks)
        .values({ id, branch: tenantId, customerId: principal?.userId, ...input })
        .onConflictDoNothing()
      const [callback] = await db.select().from(callbacks).where(eq(callbacks.id, id))
      if (!callback) throw new Error('The callback was not stored')
      return { callbackId: id, ...callback }
    },
    undo: async ({ output }) => {
      await db.delete(callbacks).where(eq(callbacks.id, output.callbackId))
    },
    receipt: ({ output, locale }) => {
      const say = words(locale)
      return {
        title: say.willCall,
        details: [
          { label: say.phone, value: output.phone },
          { label: say.time, value: say[output.time] },
          { label: say.requestNumber, value: output.number }
        ]
      }
    }
  })
