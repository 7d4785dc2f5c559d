import type { Outcome } from '../contract/outcome.js'
import type { Gate } from '../gate.js'
import { runCall } from '../pipeline/stages.js'
import type { Agent } from './tokens.js'

/** A chat session in process. Its calls take the same path as those over HTTP. */
export class ChatSession {
  readonly id: string
  readonly #gate: Gate
  readonly #agent: Agent
  #token: string | undefined

  constructor(gate: Gate, agent: Agent) {
    this.id = agent.sessionId
    this.#gate = gate
    this.#agent = agent
  }

  /** An agent token for another service. It lasts 15 minutes from when it is first read. */
  get token(): string {
    this.#token ??= this.#gate.tokens.mint(this.#agent).token
    return this.#token
  }

  /** Never rejects: a refusal resolves to `{ status: 'refused', code, … }`. */
  call(name: string, input?: unknown, { key }: { key?: string } = {}): Promise<Outcome> {
    return runCall(this.#gate, this.#agent, { name, input, key })
  }
}
