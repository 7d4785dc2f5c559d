import type { Span } from '@opentelemetry/api'
import { newHearing, type Proposal } from '../actions/ask-rules.js'
import type { Subject } from '../actions/consult.js'
import type { Answered } from '../contract/outcome.js'
import type { Allowance } from '../identity/limiter.js'
import type { Agent } from '../identity/tokens.js'
import type { Attempt } from '../rules/halting.js'
import { type AuditNote, aboutTool, REF } from '../state/audit-row.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Use } from '../tools/breaker.js'
import type { Tool } from '../tools/tool.js'
import type { CallServices } from './services.js'

export interface CallRequest {
  /** Whatever the model wrote. */
  name: string
  input?: unknown
  /** The caller's idempotency key. */
  key?: string | undefined
  /** Gives a write its key's hash in place of `key`, once its input is known. It may refuse the call. */
  chooseKey?: ((call: Call) => Promise<string>) | undefined
  /** Set when the call is part of a model's message: an id for that message, and the call's place in it. */
  message?: { id: string; position: number } | undefined
  /** Why the arguments could not be read, if they could not. The call is then refused and counted like any other. */
  unreadable?: string | undefined
  /** Is given the caller's rows once they are loaded. */
  onLoad?: ((snapshot: Snapshot) => void) | undefined
  /** A model wrote the input, so its values may be converted. Always so for a call in a `message`. */
  fromModel?: boolean
}

/** One tool call on its way through the stages. Each stage fills in what the next ones need. */
export class Call {
  readonly startedAt = performance.now()
  readonly span: Span
  /** Absent if the name is not in the catalogue. */
  readonly found: Tool | undefined
  allowance?: Allowance
  /** The validated input. No callback sees this copy. */
  input: unknown
  fingerprint: string | undefined
  /** The idempotency key's hash, for a write. */
  key: string | undefined
  /** The same key's hash from before the chat's guest logged in. */
  guestKey: string | undefined
  /** Absent for a public tool while the database is down. */
  snapshot: Snapshot | undefined
  subject: Subject | undefined
  hearing = newHearing(true)
  /** See `ActionFacts` for these two. */
  contest: string | undefined
  buildsOn: string[] | undefined
  proposal: Proposal | undefined
  cost = 0
  /** The day on which a read was charged before it ran. */
  prepaidOn: number | undefined
  /** Set by the stage that answers. The rest are skipped. */
  answer: Answered | undefined

  constructor(
    readonly gate: CallServices,
    readonly agent: Agent,
    readonly request: CallRequest
  ) {
    this.found = gate.tools.get(request.name)
    this.span = gate.telemetry.startCall(this.found)
  }

  /** For the stages after `admit`. */
  get tool(): Tool {
    return this.found as Tool
  }

  get use(): Use {
    const { tenant, principal, address, sessionId } = this.agent
    return { tenant, principal, address, sessionId, tool: this.tool.name }
  }

  attempt(refused = false): Attempt {
    return { fingerprint: this.fingerprint, message: this.request.message?.id, refused }
  }

  /** What every audit row of this call says. */
  note(): Omit<AuditNote, 'decision'> {
    const { gate, agent, found, subject, snapshot } = this
    const mode = found && gate.modes.of(agent.tenant, found.name)
    return {
      event: 'call',
      session: agent.sessionId,
      key: this.key,
      mode: mode === 'live' || (mode === 'shadow' && !found?.writes) ? undefined : mode,
      target: subject?.ref && snapshot?.actor.salt ? snapshot.vault.seal(subject.ref, REF) : undefined,
      duration: Math.round(performance.now() - this.startedAt),
      ...aboutTool(found)
    }
  }
}
