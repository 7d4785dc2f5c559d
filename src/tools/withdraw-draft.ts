import { Type } from '@sinclair/typebox'
import { UUID } from '../contract/common.js'
import { defineTool } from './define.js'

export const WITHDRAW_DRAFT = 'withdraw_draft'

/** A built-in tool. Unlike a team's tools, it gets a way to end a draft of its chat session in its context. */
export const withdrawDraft = defineTool({
  name: WITHDRAW_DRAFT,
  version: '1',
  description:
    'Take back an action that still needs the user’s confirmation, so that it cannot be confirmed. Use it when the user no longer wants it, or meant something else. It undoes nothing that has run.',
  risk: 'public',
  input: Type.Object({
    actionId: Type.String({ pattern: UUID, description: 'From the result whose status was "needs_confirmation".' })
  }),
  output: Type.Object({ withdrawn: Type.Boolean() }),
  async execute(context) {
    await (context as typeof context & DraftWithdrawer).withdraw(context.input.actionId)
    return { withdrawn: true }
  }
})

export interface DraftWithdrawer {
  withdraw(actionId: string): Promise<void>
}
