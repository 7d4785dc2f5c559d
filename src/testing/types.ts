import type { Principal } from '../base/principal.js'
import type { Action, PlanOutcome } from '../contract/actions.js'
import type { Outcome } from '../contract/outcome.js'
import type { Refused } from '../contract/problem.js'
import type { SessionRequest } from '../contract/sessions.js'
import type { CheckName } from './plan.js'

/** The holder of an agent token. */
export interface TestChat {
  id: string
  token: string
  /** Of an anonymous chat: the holder of its `visitorToken`. */
  visitor?: TestUser
  /** A refusal resolves to `{ status: 'refused', code, … }`. */
  call(name: string, input?: unknown, options?: { key?: string }): Promise<Outcome>
}

/** An action's id, or any answer that carries one. */
export type ActionRef = string | Outcome | Action

/** Somebody with a login. Each step resolves to the action as it then stands, or to the refusal. */
export interface TestUser {
  /** Rejects if the gate refuses. */
  openChat(request?: SessionRequest): Promise<TestChat>
  action(action: ActionRef): Promise<Action | Refused>
  /** Reads the action and sends its digest, as the confirmation element does. */
  confirm(action: ActionRef, digest?: string): Promise<Action | Refused>
  /** The same for several drafts, with one press. */
  confirmAll(actions: readonly ActionRef[]): Promise<PlanOutcome | Refused>
  decline(action: ActionRef): Promise<Action | Refused>
  undo(action: ActionRef): Promise<Action | Refused>
  /** Needs the role `toolgate:approver`. */
  approve(action: ActionRef): Promise<Action | Refused>
  reject(action: ActionRef): Promise<Action | Refused>
  /** Any other route, by its path under the prefix. */
  send<Answer = unknown>(
    method: 'GET' | 'POST' | 'PUT' | 'DELETE',
    path: string,
    body?: unknown
  ): Promise<Answer | Refused>
}

export type Input = Record<string, unknown>

/** A valid call of one tool. */
export interface Example {
  /** Who owns what the input names. A public tool needs nobody. */
  as?: Principal
  /** `{}` by default. */
  input?: Input
  /** What a write returns, or with `later()` what `complete` gets, since its `execute` is not called. Without it, the output checks see only the schema. */
  output?: unknown
  /** Changes to `input` that name somebody else's object, such as their payment method. */
  notOwned?: readonly Input[]
  /** Other valid values for parts of `input`, where the kit cannot guess one. The preview must show the difference. */
  changed?: readonly Input[]
  /** By a rule's id: changes to `input` that trigger it, or the reason why none can. */
  triggers?: Readonly<Record<string, Input | string>>
  /** Parameters that the preview leaves out on purpose: `note`, `address.floor`. */
  unshown?: readonly string[]
  /** Fields of the target that `execute` sets and `changes` leaves out on purpose: `updatedAt`. */
  unforeseen?: readonly string[]
  /** Also calls this write's own `execute`, `undo`, `reserve` and `release`, and opens its `transaction`, after every other case. For test data only. */
  runForReal?: boolean
  /** Checks to leave out, each with the reason. */
  skip?: Partial<Record<CheckName, string>>
}
