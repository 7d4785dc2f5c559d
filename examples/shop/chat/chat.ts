import type { ChatEvent, ChatSession, Outcome } from 'fastify-toolgate'
import { type HandoffStatus, noticeOf } from './notices.js'
import { inWords } from './outcomes.js'

/** One line of the chat, as the page shows it. */
export type Entry =
  /** `id` is the page's own, for a typed message. */
  | { type: 'user'; text: string; id?: string | undefined }
  /** An `update` is the gate's word to the model, an `outcome` the shop's to the customer, and a `notice` either's. */
  | { type: 'assistant' | 'staff' | 'update' | 'outcome' | 'notice'; text: string }
  | { type: 'call'; name: string; input: string; outcome: Outcome }

/** What the shop remembers of a conversation. The gate keeps the actions and the logs. */
export class Chat {
  readonly entries: Entry[] = []
  /** The messages that the model has seen. */
  readonly history: object[] = []
  private lastTurn: Promise<unknown> = Promise.resolve()
  /** Outcomes that the customer has not been told, in words. */
  private readonly untold: string[] = []
  /** Until its guest logs in. The latest `agentToken` resumes the chat. */
  guest: { agentToken: string; visitorToken: string } | undefined

  /** While it is `taken`, a person has the chat and the model is not asked. */
  handoff: HandoffStatus = 'closed'

  /** The customer's last words have no answer: the model is still thinking, or it has failed. */
  unanswered = false

  /** A guest's chats share one session of the gate, so `id` may differ from `sessionId`. */
  constructor(
    readonly id: string,
    readonly sessionId: string,
    public locale: string
  ) {}

  /** Runs one turn after another: a confirmation may arrive while the model is still answering. */
  turn(work: () => Promise<void>): Promise<void> {
    const turn = this.lastTurn.then(work)
    this.lastTurn = turn.catch(() => undefined)
    return turn
  }

  /** Shows the customer's line and writes it to the dialog log, which redacts it. */
  async hear(session: ChatSession, text: string, id?: string): Promise<void> {
    await session.log([{ role: 'user', text }])
    this.entries.push({ type: 'user', text, ...(id && { id }) })
  }

  /** Shows the model's words, unless they call something done that is not, and the gate's notice. Resolves to the text shown. */
  async answer(session: ChatSession, words: string, model: string): Promise<string> {
    const { text, notice } = await session.reply({ text: words, model })
    if (text) this.entries.push({ type: 'assistant', text })
    if (notice && notice !== text) this.entries.push({ type: 'notice', text: notice })
    return text
  }

  /** Tells the model what has become of its drafts, and shows what staff did. Resolves to whether there is an outcome. */
  async catchUp(session: ChatSession): Promise<boolean> {
    const { messages, events } = await session.updates('openai')
    const told = this.untold.length
    for (const event of events) this.show(event)
    this.history.push(...messages)
    for (const { content } of messages) {
      this.entries.push({ type: 'update', text: content })
      this.untold.push(...inWords(content, this.locale))
    }
    return this.untold.length > told
  }

  private show(event: ChatEvent): void {
    if (event.type === 'staff_message') return void this.entries.push({ type: 'staff', text: event.text })
    if (event.status === this.handoff) return
    this.entries.push({ type: 'notice', text: noticeOf(this.handoff, event.status, this.locale) })
    this.handoff = event.status
  }

  /** The model has answered with the outcomes before it. */
  markTold(): void {
    this.untold.length = 0
  }

  /** Tells the customer the outcomes that no model has. */
  async tellOutcomes(session: ChatSession): Promise<void> {
    const text = this.untold.splice(0).join('\n')
    if (!text) return
    this.entries.push({ type: 'outcome', text })
    this.history.push({ role: 'assistant', content: text })
    await session.log([{ role: 'assistant', text }])
  }
}
