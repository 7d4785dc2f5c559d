import { Type } from '@sinclair/typebox'
import { defineTool, later, type ToolDefinition } from 'fastify-toolgate'
import type { Carrier, Label } from '../carrier.js'
import type { Db } from '../db/open.js'
import { updateOrder } from '../db/orders.js'
import { inEachLanguage, words } from '../words.js'
import { OrderId, orderTarget } from './order-target.js'

type Ending =
  | { status: 'succeeded'; output: Pick<Label, 'orderId' | 'returnCode'> }
  | { status: 'failed'; code: string; message: string }

/** Keeps a finished label with its order, and says how its action ends. */
export async function recordLabel(db: Db, { status, orderId, returnCode }: Label): Promise<Ending> {
  if (status !== 'ready')
    return { status: 'failed', code: 'label_rejected', message: 'The carrier refused the parcel.' }
  await updateOrder(db, orderId, { returnCode })
  return { status: 'succeeded', output: { orderId, returnCode } }
}

/** The carrier only takes the order. Its webhook, in ../webhook.ts, ends the action. */
export const orderReturnLabel = (db: Db, carrier: Carrier): ToolDefinition =>
  defineTool({
    name: 'orderReturnLabel',
    version: '1',
    description: 'Order a free label for sending a delivered order back. The carrier takes a moment to make it.',
    risk: 'critical',
    input: Type.Object({ orderId: { ...OrderId, examples: ['1017'] } }),
    output: Type.Object({ orderId: Type.String(), returnCode: Type.String() }),
    target: async ({ input }) => {
      const order = await orderTarget(db, input.orderId)
      // It holds its target until the carrier answers. A ref of its own lets a refund go ahead meanwhile.
      return order && { ...order, ref: `return:${order.data.id}` }
    },
    rules: [
      {
        id: 'not_delivered',
        text: inEachLanguage('notReturnable'),
        deny: ({ target }) => target.status !== 'delivered'
      },
      { id: 'has_label', text: inEachLanguage('hasLabel'), deny: ({ target }) => Boolean(target.returnCode) }
    ],
    preview: ({ target, locale }) => {
      const say = words(locale)
      return {
        title: say.label(target.id),
        details: [{ label: say.item, value: say[target.product] }],
        button: say.labelButton
      }
    },
    idempotent: true,
    execute: async ({ target, actionId }) => {
      await carrier.orderLabel(actionId, target.id)
      return later({ withinSeconds: 600 })
    },
    // For a crash before the carrier had the order, or a webhook that never comes.
    reconcile: async ({ actionId }) => {
      const label = await carrier.find(actionId)
      if (!label) return { status: 'failed' }
      return label.status === 'waiting' ? { status: 'unknown' } : recordLabel(db, label)
    },
    receipt: ({ output, locale }) => ({
      title: words(locale).labelReady(output.orderId),
      details: [{ label: words(locale).returnCode, value: output.returnCode }]
    })
  })
