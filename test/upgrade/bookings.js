// The team's tools that need format 2: reservations, later outcomes, guests, marked fields and transactions.
import { Type } from '@sinclair/typebox'
import { drizzle } from 'drizzle-orm/postgres-js'
import { defineTool, deny, drizzleTransaction, later, personal } from 'fastify-toolgate'
import postgres from 'postgres'
import { HOUR } from './app.js'

const Text = Type.String({ maxLength: 100 })
const Order = Type.Object({ id: Text })

/** Each of these tools has a database of its own, which it reaches in one of the ways that 0.2.0's manual gives. */
const CLIENTS = {
  debit: (sql) => drizzleTransaction(drizzle(sql)),
  debitWithFewRights: (sql) => ({
    begin: (work) => sql.begin(work),
    query: (tx, text, values) => tx.unsafe(text, values)
  })
}
export const DEBITS = Object.keys(CLIENTS)

/** Gives each tool's URL. In the second, the owner has made the gate's table, and the app's role may not alter it. */
export async function createTeamDatabases(server, prefix) {
  const execute = async (url, statement) => {
    const sql = postgres(url, { max: 1 })
    await sql.unsafe(statement).finally(() => sql.end())
  }
  const urls = {}
  for (const [index, tool] of DEBITS.entries()) {
    await execute(server, `create database ${prefix}_${index}`)
    urls[tool] = new URL(`/${prefix}_${index}`, server).href
    await execute(urls[tool], 'create table ledger (seq serial, "order" text, step text)')
  }
  await execute(
    urls.debitWithFewRights,
    `create role ${prefix} login;
    grant all on ledger, ledger_seq_seq to ${prefix};
    create schema toolgate_fence;
    create table toolgate_fence.outcomes (action uuid primary key, deadline timestamptz not null, outcome text);
    grant usage on schema toolgate_fence to ${prefix};
    grant select, insert, update, delete on toolgate_fence.outcomes to ${prefix}`
  )
  urls.debitWithFewRights = Object.assign(new URL(urls.debitWithFewRights), { username: prefix }).href
  return urls
}

/** Adds to a business of `createBusiness`. An order's `holder` is the action that has reserved it. */
export function withBookings(business, teamUrls) {
  const { orders, target, effect, disturbed } = business
  const clients = Object.fromEntries(DEBITS.map((tool) => [tool, postgres(teamUrls[tool], { onnotice: () => {} })]))
  /** `afterTransaction` runs once one has ended, whichever way, and before the gate hears of that. */
  const hooks = { afterTransaction() {} }

  function debit(tool) {
    const { begin, query } = CLIENTS[tool](clients[tool])
    const write = (step) => (context) =>
      disturbed(context.input.id, async () => {
        await query(context.tx, 'insert into ledger ("order", step) values ($1, $2)', [context.input.id, step])
        return { entry: `${step} of ${context.input.id}` }
      })
    return {
      risk: 'reversible',
      input: Type.Object({ id: Text, cents: Type.Integer() }),
      output: Type.Object({ entry: Text }),
      timeoutMs: 600_000,
      transaction: { begin: (work) => begin(work).finally(() => hooks.afterTransaction()), query },
      target,
      confirm: ({ input }) => input.cents >= 500,
      preview: ({ input }) => ({ title: `Debit ${input.cents}` }),
      execute: write('debit'),
      undo: write('undo'),
      receipt: ({ output }) => ({ title: output.entry })
    }
  }
  const definitions = {
    ...Object.fromEntries(DEBITS.map((tool) => [tool, debit(tool)])),
    book: {
      risk: 'critical',
      input: Type.Object({ id: Text, seats: Type.Integer() }),
      output: Type.Object({ seats: Type.Integer() }),
      timeoutMs: 600_000,
      target: (context) => ({ ...target(context), locks: [`seats:${context.input.id}`] }),
      authorize: ({ target: order, actionId }) => !order.holder || order.holder === actionId || deny('taken', 'Taken.'),
      preview: ({ input }) => ({ title: `Book ${input.seats} seats` }),
      approval: ({ input }) => input.seats >= 10,
      reserve: ({ input, actionId }) => disturbed(input.id, () => void (orders[input.id].holder = actionId)),
      release({ input, actionId }) {
        if (orders[input.id].holder === actionId) delete orders[input.id].holder
      },
      execute: effect('book', ({ input }) => ({ seats: input.seats }))
    },
    orderLabel: {
      risk: 'reversible',
      input: Order,
      output: Type.Object({ url: Text }),
      target,
      preview: () => ({ title: 'Order a label' }),
      execute: effect('label', () => later({ withinSeconds: HOUR / 2000 })),
      undo: effect('undo', () => undefined),
      receipt: ({ output }) => ({ title: `Print ${output.url}` })
    },
    guestCallback: {
      risk: 'reversible',
      input: Type.Object({ id: Text, time: Text }),
      output: Type.Object({ time: Text }),
      target: 'self',
      guests: true,
      confirm: ({ input }) => input.time === 'night',
      preview: ({ input }) => ({ title: `Call back in the ${input.time}` }),
      execute: effect('callback', ({ input }) => ({ time: input.time })),
      undo: effect('undo', () => undefined)
    },
    recipient: {
      risk: 'personal',
      input: Order,
      output: Type.Object({ collectedBy: personal(Text, 'PERSON') }),
      target,
      execute: ({ target: order }) => ({ collectedBy: order.collectedBy })
    }
  }
  const tools = Object.entries(definitions).map(([name, definition]) =>
    defineTool({ name, version: '1', description: `The ${name} tool.`, ...definition })
  )
  return {
    ...business,
    tools: [...business.tools, ...tools],
    clients,
    hooks,
    /** The steps that have committed on an order. */
    ledger: async (tool, id) =>
      (await clients[tool].unsafe('select step from ledger where "order" = $1 order by seq', [id])).map(
        ({ step }) => step
      ),
    close: () => Promise.all(Object.values(clients).map((sql) => sql.end({ timeout: 1 })))
  }
}
