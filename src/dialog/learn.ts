import { findOwner } from '../../db/queries/actors.js'
import { asRefusal } from '../audit/refusals.js'
import type { Principal } from '../base/principal.js'
import { continueAnonymous } from '../identity/sessions.js'
import type { Agent } from '../identity/tokens.js'
import type { ChatFacts } from '../redact/index.js'
import type { Tool } from '../tools/tool.js'
import { untilSaved } from './chat-memories.js'
import { withContacts } from './live-chat.js'
import { fieldFacts, knownValues, loginFacts, scrubberFor } from './redaction.js'
import type { DialogServices } from './services.js'
import { recall } from './step-turns.js'

/** Never throws: what has been done for the user must not fail for the sake of the log. */
async function learn(
  gate: DialogServices,
  session: string,
  facts: () => Promise<ChatFacts> | ChatFacts
): Promise<void> {
  const { chatRedactor, chats } = gate
  try {
    const given = await facts()
    if (gate.store.down || chatRedactor.teach(chatRedactor.empty, given) === chatRedactor.empty) return
    await untilSaved(async () => {
      const loaded = await chats.load(session)
      const before = await recall(gate, loaded)
      const memory = chatRedactor.teach(before.memory, given)
      if (memory === before.memory || (await chats.save(loaded, { ...before, memory }))) return true
      return (await findOwner(gate.db, 'sessions', session)) ? undefined : true
    })
  } catch (error) {
    asRefusal(gate, error)
  }
}

/** Remembers the personal fields of a tool's input or output. Without any, it does not touch the database. */
export async function learnFields(
  gate: DialogServices,
  session: string,
  tool: Tool,
  part: 'input' | 'output',
  value: unknown
): Promise<void> {
  if (value === undefined || !tool.personal[part]) return
  await learn(gate, session, () => fieldFacts(tool, part, value))
}

/** As `continueAnonymous`. After a login, what was said before it is redacted with who the user is. */
export async function continueChat(
  gate: DialogServices,
  anonymous: Agent,
  principal: Principal | undefined
): Promise<Agent> {
  const agent = await continueAnonymous(gate, anonymous, principal)
  if (principal)
    await learn(gate, agent.sessionId, async () =>
      loginFacts(principal, await knownValues(gate, principal).catch(() => []))
    )
  return agent
}

/** Redacts a text about a chat, such as a handoff's note, with all that the chat has shown. `copy` keeps contact details. */
export async function redactNote(
  gate: DialogServices,
  session: string,
  principal: Principal | undefined,
  note: string
): Promise<{ redacted: string; copy: string }> {
  const known = await knownValues(gate, principal)
  const recalled = await recall(gate, await gate.chats.load(session))
  const { revision, values } = gate.chatRedactor.teach(recalled.memory, loginFacts(principal, known))
  // Without the chat's last question, which a note does not answer.
  const memory = { revision, values }
  return {
    redacted: gate.chatRedactor.rewrite(memory, await scrubberFor(gate, known).text(note, 'user')),
    copy: withContacts(gate, memory, { role: 'user', text: note })
  }
}
