import { findOwner } from '../../db/queries/actors.js'
import type { Principal } from '../base/principal.js'
import { Refusal, unavailable } from '../base/refusal.js'
import { listsOf, remember, unknownTo, valuesOnly } from '../redact/chat/memory.js'
import type { ChatFacts, ChatMemory } from '../redact/index.js'
import type { Tool } from '../tools/tool.js'
import { assertFits, untilSaved } from './chat-memories.js'
import { withContacts } from './live-chat.js'
import { canBePersonal } from './personal.js'
import { fieldFacts, knownValues, loginFacts, scrubberFor } from './redaction.js'
import type { DialogServices } from './services.js'
import { recall } from './step-turns.js'

/** Gives the chat's memory once what `teach` adds to it is stored, and throws if it could not be. */
function learn(
  gate: DialogServices,
  session: string,
  teach: (memory: ChatMemory) => ChatMemory,
  whenFull: 'refuse' | 'learn'
): Promise<ChatMemory> {
  const { chats } = gate
  return untilSaved(async () => {
    if (gate.store.down) throw unavailable('storage', 'The gate cannot reach its database.')
    const loaded = await chats.load(session)
    const before = await recall(gate, loaded)
    const memory = teach(before.memory)
    if (memory.revision === before.memory.revision) return memory
    if (whenFull === 'refuse') assertFits(before.memory, memory)
    if (await chats.save(loaded, { ...before, memory })) return memory
    // A chat that has been erased has nothing left to redact.
    return (await findOwner(gate.db, 'sessions', session)) ? undefined : memory
  })
}

/** Without any value among the facts, it does not touch the database. */
async function learnFacts(
  gate: DialogServices,
  session: string,
  facts: ChatFacts,
  whenFull: 'refuse' | 'learn'
): Promise<void> {
  const { chatRedactor } = gate
  const taught = chatRedactor.teach(chatRedactor.empty, facts)
  const values = listsOf(taught).flat()
  if (values.length > 0) await learn(gate, session, (memory) => remember(memory, unknownTo(memory, values)), whenFull)
}

/** Remembers the personal fields of a tool's input or output, and throws if they could not be stored. */
export function learnFields(
  gate: DialogServices,
  session: string,
  tool: Tool,
  part: 'input' | 'output',
  value: unknown
): Promise<void> | undefined {
  if (value === undefined || !canBePersonal(tool, part)) return undefined
  const facts = fieldFacts(tool, part, value)
  if (part === 'input' || !tool.writes) return learnFacts(gate, session, facts, 'refuse')
  // A write that has happened must be recorded, however full the memory is. With a damaged one, no turn is logged anyway.
  return learnFacts(gate, session, facts, 'learn').catch((error: unknown) => {
    if (!(error instanceof Refusal && error.extras.reason === 'redaction_failed')) throw error
    gate.report(error, 'dialog')
  })
}

/** Remembers who a chat's user is, so that what was said before their login is redacted with that too. */
export async function learnLogin(gate: DialogServices, session: string, principal: Principal): Promise<void> {
  await learnFacts(gate, session, loginFacts(principal, await knownValues(gate, principal)), 'learn')
}

/**
 * Redacts a text about a chat, such as a handoff's note, with all that the chat has shown, and remembers what the text
 * itself shows. `copy` keeps contact details.
 */
export async function redactNote(
  gate: DialogServices,
  session: string,
  principal: Principal | undefined,
  note: string
): Promise<{ redacted: string; copy: string }> {
  const known = await knownValues(gate, principal)
  const teach = (before: ChatMemory): ChatMemory => {
    // Without the chat's last question, which a note neither answers nor ends.
    const taught = valuesOnly(gate.chatRedactor.teach(before, loginFacts(principal, known)))
    return { ...before, ...valuesOnly(gate.chatRedactor.step(taught, { role: 'user', text: note }).memory) }
  }
  const memory = valuesOnly(await learn(gate, session, teach, 'refuse'))
  return {
    redacted: gate.chatRedactor.rewrite(memory, await scrubberFor(gate, known).text(note, 'user')),
    copy: withContacts(gate, memory, { role: 'user', text: note })
  }
}

/** Redacts a model's own words with all that the chat has shown. They teach it nothing: a false name would stay for good. */
export async function redactorOf(
  gate: DialogServices,
  session: string,
  principal: Principal | undefined
): Promise<(text: string) => Promise<string>> {
  const known = await knownValues(gate, principal)
  const recalled = await recall(gate, await gate.chats.load(session))
  const memory = valuesOnly(gate.chatRedactor.teach(recalled.memory, loginFacts(principal, known)))
  const scrubber = scrubberFor(gate, known)
  return async (text) => gate.chatRedactor.rewrite(memory, await scrubber.text(text, 'user'))
}
