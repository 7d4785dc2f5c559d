// LangGraph with its PostgreSQL checkpointer: each call is a thread of a one-node graph. The idempotency key is the
// thread's id; a draft is a thread stopped at `interrupt`, resumed by a `Command`. Reads and proposals use the
// cheapest durability, 'exit'; a run that writes uses 'sync', so that it is on record before the tool starts.
// Guarantees: every call's state is checkpointed before its answer, and a finished thread's result is replayed.
// Not given: at most once (two requests at the same moment both run), a hold on the target, a second look at the
// preview, expiry, duplicate detection, budgets, rate limits, modes, revocation, encryption, pseudonyms, tamper evidence.
import { randomUUID } from 'node:crypto'
import { Annotation, Command, interrupt, START, StateGraph } from '@langchain/langgraph'
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres'
import pg from 'pg'
import { addNote, readBalance } from '../lib/accounts.js'
import { ownAccount, ownDraft, POOL_SIZE, peerApp } from '../lib/peer-app.js'

// Two channels only, because the checkpointer stores a row for each.
const State = Annotation.Root({ call: Annotation(), output: Annotation() })

const thread = (id, durability) => ({ configurable: { thread_id: id }, durability })

function ownNote({ userId, input }) {
  ownAccount(userId, input)
  return addNote(input)
}

export default async function build(connectionString) {
  const checkpointer = new PostgresSaver(new pg.Pool({ connectionString, max: POOL_SIZE }))
  await checkpointer.setup()

  const graph = (tool) =>
    new StateGraph(State)
      .addNode('tool', ({ call }) => ({ output: tool(call) }))
      .addEdge(START, 'tool')
      .compile({ checkpointer })
  const read = graph(({ userId, input }) => readBalance(ownAccount(userId, input)))
  const write = graph(ownNote)
  const confirmedWrite = graph((draft) => interrupt(draft.preview) && ownNote(draft))

  async function find(id) {
    const { call, output } = (await confirmedWrite.getState(thread(id))).values
    return call && { ...call, output, status: output ? 'succeeded' : 'needs_confirmation' }
  }

  const run = async (compiled, input, config) => (await compiled.invoke(input, config)).output

  return peerApp({
    read: (userId, input) => run(read, { call: { userId, input } }, thread(randomUUID(), 'exit')),
    async write(userId, input, key) {
      const config = thread(`${userId}:${key}`, 'sync')
      return (await write.getState(config)).values.output ?? run(write, { call: { userId, input } }, config)
    },
    propose: (draft) => run(confirmedWrite, { call: draft }, thread(draft.id, 'exit')),
    find,
    async confirm(userId, id, digest) {
      const { output } = ownDraft(await find(id), userId, digest)
      return output ?? run(confirmedWrite, new Command({ resume: true }), thread(id, 'sync'))
    }
  })
}
