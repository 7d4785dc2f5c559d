// A clinic whose slots are in a database of its own.
import { Type } from '@sinclair/typebox'
import { anyone, defineTool, deny } from 'fastify-toolgate'
import { freshDatabase, serverUrl } from '../support/database.js'
import { EMBEDDED_CLIENTS, SERVER_CLIENTS } from './clients.js'

/** One statement, in a transaction of its own. */
export async function run(transaction, text, values = []) {
  let rows
  await transaction.begin(async (tx) => void (rows = await transaction.query(tx, text, values)))
  return [...rows]
}

export const TABLE = 'create table if not exists bookings (slot text primary key, action text)'

/** A database with that table, reached through Drizzle. Resolves to `{ transaction, close }`. */
export async function openClinic() {
  const fresh = serverUrl ? await freshDatabase() : undefined
  const [{ connect }] = Object.values(serverUrl ? SERVER_CLIENTS : EMBEDDED_CLIENTS)
  const { transaction, close } = connect(fresh?.options.database)
  await run(transaction, TABLE)
  return { transaction, close: () => close().then(fresh?.drop) }
}

/** `on[slot]`, if set, runs after that slot's insert. `begin` may stand in for the client's. */
export const bookingTool = (name, transaction, on, begin = (work) => transaction.begin(work)) =>
  defineTool({
    name,
    version: '1',
    description: 'Book a slot.',
    risk: 'reversible',
    timeoutMs: 1500,
    input: Type.Object({ slot: Type.String(), unchecked: Type.Optional(Type.Boolean()) }),
    output: Type.Object({ slot: Type.String() }),
    transaction: { ...transaction, begin },
    target: async ({ input, tx, tenantId }) => {
      const found = 'select action from bookings where slot = $1::text for update'
      const [booking] = await (tx ? transaction.query(tx, found, [input.slot]) : run(transaction, found, [input.slot]))
      return { ref: `slot:${input.slot}`, ownerId: anyone, tenantId, data: booking }
    },
    authorize: ({ input, target }) => input.unchecked || !target || deny('taken', 'That slot is taken.'),
    preview: ({ input }) => ({ title: `Book ${input.slot}` }),
    execute: async ({ tx, input: { slot }, actionId }) => {
      const insert = (name) =>
        transaction.query(tx, 'insert into bookings values ($1::text, $2::text)', [name, actionId])
      await insert(slot)
      return (await on[slot]?.(insert)) ?? { slot }
    },
    undo: ({ tx, input }) => transaction.query(tx, 'delete from bookings where slot = $1::text', [input.slot])
  })
