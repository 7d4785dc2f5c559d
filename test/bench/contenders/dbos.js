// DBOS: each call is a workflow with the tool as its one step. The idempotency key is the workflow's id; a draft is a
// workflow that waits in `recv` until the user's `send`.
// Guarantees: every call, with its input and result, is recorded before its answer; a workflow starts once for an id
// and resumes after a crash, so a step that was cut off runs again (at least once); drafts expire.
// Not given: a hold on the target, a second look at the preview, duplicate detection, budgets, rate limits, modes,
// revocation, encryption, pseudonyms, tamper evidence.
import { DBOS } from '@dbos-inc/dbos-sdk'
import { addNote, readBalance } from '../lib/accounts.js'
import { ownAccount, ownDraft, POOL_SIZE, peerApp, refusal } from '../lib/peer-app.js'

const DRAFT_SECONDS = 300

const balanceStep = DBOS.registerStep(async (account) => readBalance(account), { name: 'readBalance' })
const noteStep = DBOS.registerStep(async (input) => addNote(input), { name: 'addNote' })

const read = DBOS.registerWorkflow((account) => balanceStep(account), { name: 'read' })
const write = DBOS.registerWorkflow((input) => noteStep(input), { name: 'write' })
const confirmedWrite = DBOS.registerWorkflow(
  async ({ input }) => ((await DBOS.recv('confirm', DRAFT_SECONDS)) ? noteStep(input) : null),
  { name: 'confirmedWrite' }
)

/** The draft is the workflow's stored input, which saves the commit of a `setEvent`. */
async function find(id) {
  const workflow = await DBOS.getWorkflowStatus(id)
  return workflow && { ...workflow.input[0], status: workflow.status === 'PENDING' ? 'needs_confirmation' : 'ended' }
}

export default async function build(systemDatabaseUrl) {
  DBOS.setConfig({ name: 'bench', systemDatabaseUrl, systemDatabasePoolSize: POOL_SIZE, logLevel: 'error' })
  await DBOS.launch()
  // The handle that started a workflow has its result at once; a retrieved one would poll for it.
  const handles = new Map()

  return peerApp({
    read: (userId, input) => read(ownAccount(userId, input)),
    write(userId, input, key) {
      ownAccount(userId, input)
      return DBOS.withNextWorkflowID(`${userId}:${key}`, () => write(input))
    },
    async propose(draft) {
      handles.set(draft.id, await DBOS.startWorkflow(confirmedWrite, { workflowID: draft.id })(draft))
    },
    find,
    async confirm(userId, id, digest) {
      ownAccount(userId, ownDraft(await find(id), userId, digest).input)
      await DBOS.send(id, true, 'confirm')
      const output = await (handles.get(id) ?? DBOS.retrieveWorkflow(id)).getResult()
      handles.delete(id)
      if (!output) throw refusal(410, 'expired')
      return output
    }
  })
}
