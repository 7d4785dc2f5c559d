import { Type } from '@sinclair/typebox'
import { HandoffNote } from '../contract/handoffs.js'
import { defineTool } from './define.js'

export const REQUEST_HUMAN = 'request_human'

/** A built-in tool. Unlike a team's tools, it gets a way to open a handoff for its chat session in its context. */
export const requestHuman = defineTool({
  name: REQUEST_HUMAN,
  version: '1',
  description:
    'Ask a member of staff to take over. Use it when the user asks for a person, or when no other tool can help.',
  risk: 'public',
  input: Type.Object({ reason: Type.Optional(HandoffNote) }),
  output: Type.Object({ handoffId: Type.String() }),
  execute: (context) => (context as typeof context & HandoffOpener).openHandoff(context.input.reason)
})

export interface HandoffOpener {
  openHandoff(note: string | undefined): Promise<{ handoffId: string }>
}
