// Hand-tuned SQL on postgres.js: one prepared statement for each step, its audit row included.
// Guarantees: an audit row commits before every successful call's answer; a write's claim commits before it runs, and
// it runs at most once for a key or a draft.
// Not given: a hold on the target, a second look at the preview, expiry, duplicate detection, budgets, rate limits,
// modes, revocation, audited refusals, encryption, pseudonyms, tamper evidence, recovery after a crash.
import { randomUUID } from 'node:crypto'
import postgres from 'postgres'
import { addNote, readBalance } from '../lib/accounts.js'
import { digestOf, knownOutput, ownAccount, ownDraft, POOL_SIZE, peerApp, refusal } from '../lib/peer-app.js'
import { createTables } from '../lib/tables.js'

export default async function build(databaseUrl) {
  const sql = postgres(databaseUrl, { max: POOL_SIZE })
  await createTables(sql)

  async function execute(tool, id, input) {
    const output = addNote(input)
    await sql`
      with done as (update actions set status = 'succeeded', output = ${sql.json(output)} where id = ${id} returning *)
      insert into audit (user_id, tool, target, event, action_id)
      select user_id, ${tool}, ${input.accountId}, status, id from done`
    return output
  }

  async function find(id) {
    const [action] = await sql`
      select user_id as "userId", status, input, preview, digest, output from actions where id = ${id}`
    return action
  }

  return peerApp({
    async read(userId, input) {
      const output = readBalance(ownAccount(userId, input))
      await sql`
        insert into audit (user_id, tool, target, event) values (${userId}, 'getBalance', ${input.accountId}, 'read')`
      return output
    },

    async write(userId, input, key) {
      ownAccount(userId, input)
      const id = randomUUID()
      const digest = digestOf(userId, input)
      const claim = await sql`
        with claimed as (
          insert into actions (id, user_id, key, status, input, digest)
          values (${id}, ${userId}, ${key}, 'running', ${sql.json(input)}, ${digest})
          on conflict do nothing returning *)
        insert into audit (user_id, tool, target, event, action_id)
        select user_id, 'addNote', ${input.accountId}, status, id from claimed`
      if (claim.count) return execute('addNote', id, input)
      const [known] = await sql`select status, digest, output from actions where user_id = ${userId} and key = ${key}`
      if (known.digest !== digest) throw refusal(422, 'idempotency_mismatch')
      return knownOutput(known)
    },

    propose: ({ id, userId, input, preview, digest }) => sql`
      with drafted as (
        insert into actions (id, user_id, status, input, preview, digest)
        values (${id}, ${userId}, 'needs_confirmation', ${sql.json(input)}, ${sql.json(preview)}, ${digest})
        returning *)
      insert into audit (user_id, tool, target, event, action_id)
      select user_id, 'addConfirmedNote', ${input.accountId}, status, id from drafted`,

    find,

    async confirm(userId, id, digest) {
      const [claimed] = await sql`
        with claimed as (
          update actions set status = 'running'
          where id = ${id} and user_id = ${userId} and digest = ${digest} and status = 'needs_confirmation'
          returning *),
        audited as (
          insert into audit (user_id, tool, target, event, action_id)
          select user_id, 'addConfirmedNote', input->>'accountId', status, id from claimed)
        select input from claimed`
      if (!claimed) return knownOutput(ownDraft(await find(id), userId, digest))
      ownAccount(userId, claimed.input)
      return execute('addConfirmedNote', id, claimed.input)
    }
  })
}
