// No database: the most that Fastify, JWT verification and the loader allow on this machine.
// Guarantees: ownership and the digest are checked. Nothing is audited, and nothing outlives the process:
// recent keys and drafts are only remembered in memory.
import { Fifo } from 'toad-cache'
import { addNote, readBalance } from '../lib/accounts.js'
import { ownAccount, ownDraft, peerApp } from '../lib/peer-app.js'

export default function build() {
  const recent = new Fifo(10_000)
  return peerApp({
    read: (userId, input) => readBalance(ownAccount(userId, input)),
    write(userId, input, key) {
      ownAccount(userId, input)
      const id = `${userId}:${key}`
      if (!recent.get(id)) recent.set(id, addNote(input))
      return recent.get(id)
    },
    propose: (draft) => recent.set(draft.id, { ...draft, status: 'needs_confirmation' }),
    find: (id) => recent.get(id),
    confirm(userId, id, digest) {
      const draft = ownDraft(recent.get(id), userId, digest)
      ownAccount(userId, draft.input)
      draft.status = 'succeeded'
      draft.output ??= addNote(draft.input)
      return draft.output
    }
  })
}
