import type { ChatSession, Outcome } from 'fastify-toolgate'

/** One line of the chat, as the page shows it. */
export type Entry =
  | { type: 'user' | 'assistant' | 'update'; text: string }
  | { type: 'call'; name: string; input: string; outcome: Outcome }

/** What the shop remembers of a conversation. The gate keeps the actions and the logs. */
export class Chat {
  readonly entries: Entry[] = []
  /** The messages that the model has seen. */
  readonly history: object[] = []
  private lastTurn: Promise<unknown> = Promise.resolve()
  /** A chat with no user is resumed by its latest token. */
  anonymousToken: string | undefined

  /** Runs one turn after another: a confirmation may arrive while the model is still answering. */
  turn(work: () => Promise<void>): Promise<void> {
    const turn = this.lastTurn.then(work)
    this.lastTurn = turn.catch(() => undefined)
    return turn
  }

  /** Shows a line and writes it to the dialog log, which redacts it. */
  async say(session: ChatSession, role: 'user' | 'assistant', text: string, model?: string): Promise<void> {
    await session.log([{ role, text, ...(model && { model }) }])
    this.entries.push({ type: role, text })
  }

  /** Tells the model what has become of its drafts. Resolves to whether there was anything to tell. */
  async catchUp(session: ChatSession): Promise<boolean> {
    const { messages } = await session.updates('openai')
    this.history.push(...messages)
    for (const { content } of messages) this.entries.push({ type: 'update', text: content })
    return messages.length > 0
  }
}
