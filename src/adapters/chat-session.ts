import { audited } from '../audit/refusals.js'
import { ensure } from '../base/checks.js'
import { canonicalLocale } from '../base/principal.js'
import { checkerFor } from '../base/validation.js'
import { runCall } from '../calls/stages.js'
import type { Format } from '../contract/common.js'
import type { LoggedTurns, Turn } from '../contract/dialog.js'
import type { Outcome } from '../contract/outcome.js'
import { UpdateRequest } from '../contract/providers.js'
import type { CheckedReply, ReplyRequest } from '../contract/replies.js'
import type { Agent } from '../identity/tokens.js'
import { logTurns } from '../replies/log.js'
import { runMessage } from './providers/run.js'
import type { RunResult, Shapes, ToolDescription, Updates } from './providers/shapes.js'
import { listTools } from './providers/tools.js'
import { readUpdates, type UpdateOptions } from './providers/updates.js'
import { tryReply } from './reply.js'
import type { AdapterServices } from './services.js'

const checkUpdateRequest = checkerFor(UpdateRequest)

/** A chat session in process. Its calls take the same path as those over HTTP, and its methods reject with a `Refusal`. */
export class ChatSession {
  readonly id: string
  /** Only from `openAnonymousSession`. For the browser alone: it decides on this chat's actions. */
  readonly visitorToken: string | undefined
  readonly #gate: AdapterServices
  readonly #agent: Agent
  #token: string | undefined

  /** @internal */
  constructor(gate: AdapterServices, agent: Agent, visitorToken?: string) {
    this.visitorToken = visitorToken
    this.id = agent.sessionId
    this.#gate = gate
    this.#agent = agent
  }

  /** For the package's own adapters. @internal */
  static insidesOf(session: ChatSession): { gate: AdapterServices; agent: Agent } {
    ensure(
      session instanceof ChatSession,
      'fastify-toolgate: this is not a chat session. Await app.toolgate.openSession(principal) for one.'
    )
    return { gate: session.#gate, agent: session.#agent }
  }

  /** An agent token for another service. It lasts 15 minutes from when it is first read. */
  get token(): string {
    this.#token ??= this.#gate.tokens.mint(this.#agent).token
    return this.#token
  }

  /** A handle on the same chat, whose new previews and notices are in another language. This one stays as it is. */
  withLocale(tag: string): ChatSession {
    const locale = canonicalLocale(tag)
    ensure(locale, 'fastify-toolgate: withLocale needs a language tag, such as en or fi-FI.')
    return new ChatSession(this.#gate, { ...this.#agent, locale }, this.visitorToken)
  }

  /** The tools to offer the model, in a provider's format or in none. */
  tools(): Promise<ToolDescription[]>
  tools<F extends Format>(format: F): Promise<Shapes[F]['tool'][]>
  tools(format?: Format): Promise<object[]> {
    // A copy, because callers and SDKs edit what they are given.
    return this.#audited('list_tools', async () => structuredClone(await listTools(this.#gate, this.#agent, format)))
  }

  /** Never rejects: a refusal resolves to `{ status: 'refused', code, … }`. */
  call(name: string, input?: unknown, { key }: { key?: string } = {}): Promise<Outcome> {
    return runCall(this.#gate, this.#agent, { name, input, key })
  }

  /** Gives each call in a model's reply one result, refusals included. Rejects only if `message` is not in that format. */
  run<F extends Format>(format: F, message: Shapes[F]['reply'], { key }: { key?: string } = {}): Promise<RunResult<F>> {
    return this.#audited('run_calls', () => runMessage(this.#gate, this.#agent, format, message, key))
  }

  /** What became of its actions since this was last asked, through any handle on the session, or since `after`. */
  updates<F extends Format>(format: F, { signal, ...options }: UpdateOptions = {}): Promise<Updates<F>> {
    return this.#audited('read_updates', () => {
      checkUpdateRequest({ ...options, format })
      return readUpdates(this.#gate, this.#agent, format, { ...options, signal })
    })
  }

  /** Checks the model's answer before the customer reads it, and logs it. If the gate is unavailable, the notice says so. */
  async reply(reply: ReplyRequest): Promise<CheckedReply> {
    const { answer, refusal } = await tryReply(this.#gate, this.#agent, reply)
    if (refusal && refusal.code !== 'unavailable') throw refusal
    return answer
  }

  /** Appends turns to the dialog log, redacted. */
  log(turns: readonly Turn[]): Promise<LoggedTurns> {
    return this.#audited('log_turns', () => logTurns(this.#gate, this.#agent, { turns }))
  }

  #audited<T>(event: string, work: () => Promise<T>): Promise<T> {
    return audited(this.#gate, { agent: this.#agent }, event, work)
  }
}
