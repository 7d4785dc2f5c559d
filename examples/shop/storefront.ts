import { readFile } from 'node:fs/promises'
import { Type } from '@sinclair/typebox'
import type { FastifyInstance } from 'fastify'
import type { ToolDefinition } from 'fastify-toolgate'
import type { Account } from './accounts.js'
import { CONDITIONS, type Payments } from './payments.js'
import { type Order, ordersOf, pack } from './store.js'

/** What the page needs to draw itself. */
export interface Storefront {
  user: Account | undefined
  accounts: Account[]
  orders: (Omit<Order, 'internalNote'> & { refundedCents: number })[]
  payments: Payments['condition']
  /** The model's name, if there is a model. */
  model: string | undefined
  tools: { name: string; description: string; risk: string; input: object }[]
}

const FILES = [
  ['/', 'index.html', 'text/html'],
  ['/login', 'index.html', 'text/html'],
  ['/main.js', 'main.js', 'text/javascript'],
  ['/main.css', 'main.css', 'text/css']
] as const

// A page that shows the card must not be framed, or another site could steer the customer's click.
const POLICY = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"

/** The shop's page, its data, and two levers that make the world change behind the gate's back. */
export function storefront(app: FastifyInstance, tools: readonly ToolDefinition[], model: string | undefined): void {
  const { accounts, store, payments, userOf } = app.shop

  for (const [path, file, type] of FILES) {
    app.get(path, async (_request, reply) => {
      reply.type(`${type}; charset=utf-8`).header('content-security-policy', POLICY)
      return readFile(new URL(`browser/${file}`, import.meta.url))
    })
  }

  app.get('/storefront', (request): Storefront => {
    const user = userOf(request)
    const orders = user ? ordersOf(store, user.userId) : []
    return {
      user,
      accounts: [...accounts.values()],
      orders: orders.map(({ internalNote: _, ...order }) => ({
        ...order,
        refundedCents: payments.refundedCents(order.id)
      })),
      payments: payments.condition,
      model,
      tools: tools.map(({ name, description, risk, input }) => ({ name, description, risk, input }))
    }
  })

  app.post<{ Params: { id: string } }>('/backstage/orders/:id/pack', (request, reply) => {
    const order = store.orders.get(request.params.id)
    if (!order || order.customerId !== userOf(request)?.userId) return reply.callNotFound()
    pack(order)
    return {}
  })

  app.put<{ Body: Pick<Payments, 'condition'> }>(
    '/backstage/payments',
    { schema: { body: Type.Object({ condition: Type.String({ enum: CONDITIONS }) }) } },
    (request) => {
      payments.condition = request.body.condition
      return {}
    }
  )
}
