import { randomUUID } from 'node:crypto'
import type { StreamTextTransform, TextStreamPart, ToolSet } from 'ai'
import { runCall } from '../../calls/stages.js'
import type { Outcome } from '../../contract/outcome.js'
import type { CheckedReply, ReplyRequest } from '../../contract/replies.js'
import { hasUndoneWrite } from '../../replies/reply.js'
import { ChatSession } from '../chat-session.js'
import { tryReply } from '../reply.js'

type Part = TextStreamPart<ToolSet>
type Send = (part: Part) => void

/** What goes on each turn that is logged. */
export type TurnDetails = Pick<ReplyRequest, 'turn' | 'promptHash' | 'params' | 'sources'>

/** So that a stream that also has `logSteps` logs each step once, with the details that were given there. */
interface StepLog {
  details?: TurnDetails
  /** The ids of the responses that a stream has logged. */
  logged: Set<string>
}

const stepLogs = new WeakMap<ChatSession, StepLog>()

export function stepLogOf(session: ChatSession): StepLog {
  if (!stepLogs.has(session)) stepLogs.set(session, { logged: new Set() })
  return stepLogs.get(session) as StepLog
}

function sendText(send: Send, text: string): void {
  const id = randomUUID()
  send({ type: 'text-start', id })
  send({ type: 'text-delta', id, text })
  send({ type: 'text-end', id })
}

/** One reply on its way to the customer. Each step's text is checked and logged as the step ends. */
class CheckedStream {
  #text = ''
  /** How much of the step's text has gone out. */
  #shown = 0
  #held: Part[] = []
  /** Text parts that began before anything was held. Their ends must go out, whatever becomes of the rest. */
  readonly #begun = new Set<string>()
  #hasCalls = false
  #hasShownText = false
  #lastNotice: string | undefined
  /** Until the last step has been checked. */
  #owesNotice = true

  constructor(
    private readonly session: ChatSession,
    private readonly details: TurnDetails,
    private isHolding: boolean
  ) {}

  async take(part: Part, send: Send): Promise<void> {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
        return this.#takeText(part, send)
      case 'tool-call':
        this.#hasCalls = true
        if (part.invalid) await this.#refuseUnread(part.toolName)
        break
      case 'tool-result':
        this.isHolding ||= this.#leavesUndone(part.toolName, part.output as Outcome)
        break
      case 'finish-step':
        await this.#check(send, this.#hasCalls, part.response.modelId)
        stepLogOf(this.session).logged.add(part.response.id)
        break
      case 'finish':
      case 'abort':
        await this.end(send)
    }
    send(part)
  }

  /** A stream may end after a tool's result, or in the middle of a step. */
  async end(send: Send): Promise<void> {
    if (this.#owesNotice || this.#text) await this.#check(send, false)
  }

  #takeText(part: Extract<Part, { type: `text-${string}` }>, send: Send): void {
    if (part.type === 'text-delta') this.#text += part.text
    if (this.isHolding) return void this.#held.push(part)
    if (part.type === 'text-start') this.#begun.add(part.id)
    this.#shown = this.#text.length
    send(part)
  }

  /** The SDK keeps a call that it cannot read from the gate, but a write that did not run needs its notice. */
  async #refuseUnread(name: string): Promise<void> {
    const { gate, agent } = ChatSession.insidesOf(this.session)
    if (!gate.tools.get(name)?.writes) return
    this.isHolding = true
    await runCall(gate, agent, { name, unreadable: 'The AI SDK could not read this call.' })
  }

  #leavesUndone(tool: string, outcome: Outcome): boolean {
    return ChatSession.insidesOf(this.session).gate.tools.get(tool)?.writes === true && outcome.status !== 'succeeded'
  }

  async #ask(interim: boolean, model: string | undefined): Promise<CheckedReply> {
    const { gate, agent } = ChatSession.insidesOf(this.session)
    const body = { ...stepLogOf(this.session).details, ...this.details, text: this.#text, ...(model && { model }) }
    const { answer, refusal } = await tryReply(gate, agent, body, { shown: this.#shown, interim })
    if (refusal) gate.report(refusal, 'reply')
    return answer
  }

  async #check(send: Send, interim: boolean, model?: string): Promise<void> {
    const { notice, claim }: Partial<CheckedReply> = interim && !this.#text ? {} : await this.#ask(interim, model)
    const isFalse = claim === 'contradicted'
    for (const part of this.#held) if (!isFalse || (part.type === 'text-end' && this.#begun.has(part.id))) send(part)
    this.#hasShownText ||= (isFalse ? this.#shown : this.#text.length) > 0
    // A step that adds no words needs no second copy of the notice.
    if (notice && (this.#text || notice !== this.#lastNotice)) {
      sendText(send, this.#hasShownText ? `\n\n${notice}` : notice)
      this.#hasShownText = true
      this.#lastNotice = notice
    }
    this.#owesNotice = interim
    this.#text = ''
    this.#shown = 0
    this.#held = []
    this.#begun.clear()
    this.#hasCalls = false
    if (interim && this.isHolding) this.isHolding = await mustHold(this.session)
  }
}

/** In doubt the text waits, since it cannot be taken back. */
function mustHold(session: ChatSession): Promise<boolean> {
  const { gate, agent } = ChatSession.insidesOf(session)
  return hasUndoneWrite(gate, agent).catch(() => true)
}

/** Asks the gate now, so that a stream with nothing undone never waits for it. */
export async function checkedStream(session: ChatSession, details: TurnDetails): Promise<StreamTextTransform<ToolSet>> {
  const isHolding = await mustHold(session)
  return () => {
    const stream = new CheckedStream(session, details, isHolding)
    return new TransformStream<Part, Part>({
      transform: (part, controller) => stream.take(part, (next) => controller.enqueue(next)),
      flush: (controller) => stream.end((next) => controller.enqueue(next))
    })
  }
}
