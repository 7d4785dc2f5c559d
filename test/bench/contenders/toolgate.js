// fastify-toolgate, with nothing switched off; only `limits` are raised.
// Guarantees: an audit row commits before every answer; a write's claim commits before it runs, and it runs at most
// once; one write at a time holds a target; what was previewed is checked again before it runs; drafts expire;
// duplicates are caught; budgets, modes and revocation hold across instances; stored input and output are encrypted;
// the audit is pseudonymous and tamper-evident.
import Fastify from 'fastify'
import toolgate, { defineTool } from '../../../dist/plugins/index.js'
import {
  AccountId,
  addNote,
  Balance,
  findAccount,
  JWT_SECRET,
  Note,
  previewNote,
  readBalance
} from '../lib/accounts.js'

const PLENTY = 1_000_000

const onAccount = {
  version: '1',
  target({ input }) {
    const account = findAccount(input.accountId)
    return { ref: `account:${account.id}`, ownerId: account.ownerId, data: account }
  }
}

const noteTool = {
  ...onAccount,
  description: 'Add a note to one of the customer’s accounts.',
  input: Note,
  output: Note,
  preview: ({ input }) => previewNote(input),
  execute: ({ input }) => addNote(input)
}

/** The plugin's options but for `database`. */
export const OPTIONS = {
  tools: [
    defineTool({
      ...onAccount,
      name: 'getBalance',
      description: 'Read the balance of one of the customer’s accounts.',
      risk: 'personal',
      input: AccountId,
      output: Balance,
      execute: ({ target }) => readBalance(target)
    }),
    // Notes are only counted, so there is nothing to take back.
    defineTool({ ...noteTool, name: 'addNote', risk: 'reversible', undo() {} }),
    defineTool({ ...noteTool, name: 'addConfirmedNote', risk: 'critical' })
  ],
  auth: { jwt: { secret: JWT_SECRET } },
  secret: 'a data secret for benchmarks only, never for use',
  limits: {
    requestsPerMinute: PLENTY,
    sessionsPerMinute: PLENTY,
    sessionCalls: PLENTY,
    sessionWrites: PLENTY,
    userCallsPerDay: PLENTY,
    userWritesPerDay: PLENTY,
    unsettledWrites: PLENTY,
    userReservations: PLENTY,
    haltAfter: PLENTY
  }
}

export default async function build(database, options) {
  const app = Fastify()
  await app.register(toolgate, { ...OPTIONS, database, ...options })
  return app
}
