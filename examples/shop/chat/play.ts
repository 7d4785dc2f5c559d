import { type Static, Type } from '@sinclair/typebox'
import type { ChatSession, Outcome } from 'fastify-toolgate'
import type { Chat } from './chat.js'

export const Line = Type.String({ minLength: 1, maxLength: 2000 })

/** A turn in which the visitor plays the model. */
export const Play = Type.Object({
  /** The customer's words. */
  say: Type.Optional(Line),
  calls: Type.Array(
    Type.Object({ name: Type.String({ maxLength: 64 }), input: Type.Unknown(), key: Type.Optional(Type.String()) }),
    { maxItems: 10 }
  ),
  /** The model's words. By default, a true report of the last call. */
  reply: Type.Optional(Line)
})
export type Play = Static<typeof Play>

const REPORTS: Record<Outcome['status'], string> = {
  succeeded: 'Here is what I found.',
  needs_confirmation: 'Please check the details and confirm. Nothing happens until you do.',
  needs_approval: 'That is still waiting for our staff’s approval.',
  accepted: 'Your request is under way.',
  shadowed: 'I am in trial mode, so I have changed nothing.',
  refused: 'Sorry, I could not do that.'
}

function report(outcome: Outcome, tool: string | undefined): string {
  if (outcome.status === 'succeeded' && tool === 'request_human') return 'I have passed this on to our staff.'
  if (outcome.status === 'succeeded' && outcome.actionId) return 'That is done.'
  if (outcome.status === 'refused' && outcome.effect === 'unknown') return 'I do not know yet whether that worked.'
  return REPORTS[outcome.status]
}

export async function play({ say, calls, reply }: Play, chat: Chat, session: ChatSession): Promise<void> {
  await chat.catchUp(session)
  if (say) await chat.hear(session, say)
  let outcome: Outcome | undefined
  for (const { name, input, key } of calls) {
    outcome = await session.call(name, input, { key })
    chat.entries.push({ type: 'call', name, input: JSON.stringify(input), outcome })
  }
  const words = reply ?? (outcome && report(outcome, calls.at(-1)?.name))
  if (words && chat.handoff !== 'taken') await chat.answer(session, words, 'played-by-visitor')
}
