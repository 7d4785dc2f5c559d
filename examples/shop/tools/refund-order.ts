import { Type } from '@sinclair/typebox'
import { eq } from 'drizzle-orm'
import { defineTool, type ToolDefinition, ToolError } from 'fastify-toolgate'
import type { Db } from '../db/open.js'
import { cards } from '../db/tables.js'
import { type Payments, RefundDeclined } from '../payments.js'
import { euros, inEachLanguage, words } from '../words.js'
import { OrderId, orderTarget } from './order-target.js'

const STEP_UP_ABOVE_CENTS = 10_000
const APPROVAL_ABOVE_CENTS = 25_000
const TRIED_ABOVE_CENTS = 15_000

interface Refund {
  input: { amountCents: number }
  target: { refundedCents: number }
}

const over = (cents: number): string => `An order’s refunds of over ${euros(cents, 'en')} in all`
const isOver =
  (cents: number) =>
  ({ input, target }: Refund): boolean =>
    target.refundedCents + input.amountCents > cents

/** Money that has left cannot be called back, so there is no `undo`. */
export const refundOrder = (db: Db, payments: Payments): ToolDefinition =>
  defineTool({
    name: 'refundOrder',
    version: '1',
    description: 'Refund all or part of a delivered order.',
    risk: 'critical',
    input: Type.Object({
      orderId: { ...OrderId, examples: ['1017'] },
      amountCents: Type.Integer({ minimum: 1, maximum: 1_000_000, description: 'In euro cents.', examples: [2000] }),
      cardId: Type.Optional(Type.String({ maxLength: 40, description: 'By default the card that paid the order.' }))
    }),
    output: Type.Object({ refundId: Type.String(), amountCents: Type.Integer() }),
    target: async ({ input }) => {
      const target = await orderTarget(db, input.orderId)
      if (!target) return undefined
      const [card] = await db
        .select()
        .from(cards)
        .where(eq(cards.id, input.cardId ?? target.data.cardId))
      if (!card) return undefined
      return {
        ...target,
        data: { order: target.data, card, refundedCents: await payments.refundedCents(target.data.id) },
        // The card has to be the caller's too.
        related: [{ tenantId: card.branch, ownerId: card.customerId }]
      }
    },
    rules: [
      {
        id: 'not_delivered',
        text: inEachLanguage('notDelivered'),
        deny: ({ target }) => target.order.status !== 'delivered'
      },
      {
        id: 'exceeds_total',
        text: inEachLanguage('tooMuch'),
        deny: (call) => isOver(call.target.order.totalCents)(call)
      },
      {
        id: 'fresh_login',
        text: `${over(STEP_UP_ABOVE_CENTS)} need a fresh login.`,
        stepUp: isOver(STEP_UP_ABOVE_CENTS)
      },
      {
        id: 'large',
        text: `${over(APPROVAL_ABOVE_CENTS)} need a second person.`,
        approval: isOver(APPROVAL_ABOVE_CENTS)
      },
      // The console's Tools view says how many more approvals this would mean.
      {
        id: 'medium',
        text: `${over(TRIED_ABOVE_CENTS)} need a second person.`,
        approval: isOver(TRIED_ABOVE_CENTS),
        trial: true
      }
    ],
    preview: ({ input, target, locale }) => {
      const say = words(locale)
      const amount = euros(input.amountCents, locale)
      return {
        title: say.refund(target.order.id, amount),
        details: [
          { label: say.item, value: say[target.order.product] },
          { label: say.amount, value: amount },
          { label: say.card, value: target.card.label }
        ],
        button: say.refundButton(amount),
        // Binding the earlier refunds stops several drafts from each staying under a threshold.
        quote: { amountCents: input.amountCents, cardId: target.card.id, refundedCents: target.refundedCents }
      }
    },
    cost: ({ input }) => input.amountCents,
    limits: { userCostPerDay: 100_000 },
    idempotent: true,
    execute: async ({ target, quote: { amountCents, cardId }, idempotencyKey, locale }) => {
      try {
        return await payments.refund({ orderId: target.order.id, amountCents, cardId }, idempotencyKey)
      } catch (error) {
        // Only a clear "no" is a ToolError. After any other error the money may have moved.
        throw error instanceof RefundDeclined ? new ToolError('refund_declined', words(locale).declined) : error
      }
    },
    reconcile: async ({ idempotencyKey }) => {
      const refund = await payments.find(idempotencyKey)
      return refund ? { status: 'succeeded', output: refund } : { status: 'failed' }
    }
  })
