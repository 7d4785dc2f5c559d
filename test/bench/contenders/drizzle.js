// Plain Drizzle on postgres.js, as its guide writes it: the query builder, and a transaction for each step that
// changes an action and audits it. A step of one statement opens no transaction of its own.
// Guarantees, and what is not given: the same as hand-tuned SQL, on the same tables.
import { randomUUID } from 'node:crypto'
import { and, eq } from 'drizzle-orm'
import { jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core'
import { drizzle } from 'drizzle-orm/postgres-js'
import postgres from 'postgres'
import { addNote, readBalance } from '../lib/accounts.js'
import { digestOf, knownOutput, ownAccount, ownDraft, POOL_SIZE, peerApp, refusal } from '../lib/peer-app.js'
import { createTables } from '../lib/tables.js'

const actions = pgTable('actions', {
  id: uuid().primaryKey(),
  userId: text('user_id').notNull(),
  key: text(),
  status: text().notNull(),
  input: jsonb().notNull(),
  preview: jsonb(),
  digest: text().notNull(),
  output: jsonb()
})

const audit = pgTable('audit', {
  userId: text('user_id').notNull(),
  tool: text().notNull(),
  target: text().notNull(),
  event: text().notNull(),
  actionId: uuid('action_id')
})

export default async function build(databaseUrl) {
  const client = postgres(databaseUrl, { max: POOL_SIZE })
  await createTables(client)
  const db = drizzle(client)

  /** Changes one action and audits it. Resolves to the action, or to nothing if no row changed. */
  const step = (tool, change) =>
    db.transaction(async (tx) => {
      const [action] = await change(tx).returning()
      if (!action) return undefined
      const { id, userId, input, status } = action
      await tx.insert(audit).values({ userId, tool, target: input.accountId, event: status, actionId: id })
      return action
    })

  async function execute(tool, { id, input }) {
    const output = addNote(input)
    await step(tool, (tx) => tx.update(actions).set({ status: 'succeeded', output }).where(eq(actions.id, id)))
    return output
  }

  const findWhere = async (condition) => (await db.select().from(actions).where(condition))[0]
  const find = (id) => findWhere(eq(actions.id, id))

  return peerApp({
    async read(userId, input) {
      const output = readBalance(ownAccount(userId, input))
      await db.insert(audit).values({ userId, tool: 'getBalance', target: input.accountId, event: 'read' })
      return output
    },

    async write(userId, input, key) {
      ownAccount(userId, input)
      const action = { id: randomUUID(), userId, key, status: 'running', input, digest: digestOf(userId, input) }
      const claimed = await step('addNote', (tx) => tx.insert(actions).values(action).onConflictDoNothing())
      if (claimed) return execute('addNote', claimed)
      const known = await findWhere(and(eq(actions.userId, userId), eq(actions.key, key)))
      if (known.digest !== action.digest) throw refusal(422, 'idempotency_mismatch')
      return knownOutput(known)
    },

    propose: (draft) =>
      step('addConfirmedNote', (tx) => tx.insert(actions).values({ ...draft, status: 'needs_confirmation' })),

    find,

    async confirm(userId, id, digest) {
      const isOpenDraft = and(
        eq(actions.id, id),
        eq(actions.userId, userId),
        eq(actions.digest, digest),
        eq(actions.status, 'needs_confirmation')
      )
      const claimed = await step('addConfirmedNote', (tx) =>
        tx.update(actions).set({ status: 'running' }).where(isOpenDraft)
      )
      if (!claimed) return knownOutput(ownDraft(await find(id), userId, digest))
      ownAccount(userId, claimed.input)
      return execute('addConfirmedNote', claimed)
    }
  })
}
