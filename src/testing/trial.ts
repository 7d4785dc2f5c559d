import type { Principal } from '../base/principal.js'
import type { Action } from '../contract/actions.js'
import type { Outcome } from '../contract/outcome.js'
import type { ProblemCode } from '../contract/problem.js'
import type { Tool } from '../tools/tool.js'
import { APPROVER, type Scene } from './stand-in.js'
import type { Example, Input, TestChat, TestUser } from './types.js'

/** The kit's gate has these in place of the team's, so that a case reaches them in a few calls. */
export const KIT_LIMITS = { sessionCalls: 10, sessionWrites: 5 }

export type Answer = Outcome | Action

/** One row of the matrix. `run` throws if the tool fails it. */
export interface Check {
  appliesTo?: (tool: Tool, example: Example, otherUsers: readonly Principal[], examples: readonly Example[]) => unknown
  run(trial: Trial): Promise<void>
}

export function expect(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise)
}

export function describe(answer: Answer): string {
  if (answer.status !== 'refused') return answer.status
  return `${answer.code}${answer.reason ? ` (${answer.reason})` : ''}: “${answer.detail}”`
}

export const codeOf = (answer: Answer): ProblemCode | undefined =>
  answer.status === 'refused' ? answer.code : undefined

/** One check of one example, and the steps that checks share. */
export class Trial {
  readonly input: Input
  #guestChat: TestChat | undefined

  constructor(
    readonly tool: Tool,
    readonly example: Example,
    /** Those of the tool's other examples. */
    readonly otherUsers: readonly Principal[],
    /** All of the tool's. */
    readonly examples: readonly Example[],
    readonly scene: Scene,
    /** Without a principal, a visitor. */
    readonly logIn: (principal?: Principal) => TestUser,
    readonly revokeOwner: () => Promise<unknown>
  ) {
    this.input = example.input ?? {}
  }

  get owner(): TestUser {
    return this.#guestChat?.visitor ?? this.logIn(this.example.as)
  }

  get runs(): number {
    return this.scene.executions.length
  }

  /** From here on, the owner is a visitor with one chat and no login. */
  async becomeGuest(): Promise<void> {
    this.#guestChat = await this.logIn().openChat({ anonymous: true })
  }

  async openChat(): Promise<TestChat> {
    return this.#guestChat ?? this.owner.openChat(this.example.as ? {} : { anonymous: true })
  }

  /** The owner's call, in a new chat session. */
  async propose(input: Input = this.input): Promise<Outcome> {
    return (await this.openChat()).call(this.tool.name, input)
  }

  /** Confirms and approves, as far as the answer asks for it. */
  async agree(proposed: Answer): Promise<Answer> {
    const confirmed = proposed.status === 'needs_confirmation' ? await this.owner.confirm(proposed) : proposed
    if (confirmed.status !== 'needs_approval') return confirmed
    const approver = { userId: APPROVER, tenantId: this.example.as?.tenantId, roles: ['toolgate:approver'] }
    return this.logIn(approver).approve(confirmed)
  }

  async complete(input?: Input): Promise<Answer> {
    return this.agree(await this.propose(input))
  }

  /** A draft of the example, even if it would usually run at once. */
  async draft(): Promise<Action> {
    this.scene.alwaysConfirm = true
    const proposed = await this.propose()
    expect(proposed.status === 'needs_confirmation', `The example made no draft: ${describe(proposed)}.`)
    return (await this.owner.action(proposed)) as Action
  }

  expectSuccess(answer: Answer): void {
    const hint =
      codeOf(answer) === 'stale' ? ' A preview or a list of `locks` must not depend on the clock or on chance.' : ''
    expect(answer.status === 'succeeded', `The example should succeed, but the answer was ${describe(answer)}.${hint}`)
  }

  expectRefusal(answer: Answer, code: ProblemCode, runs = 0): void {
    expect(codeOf(answer) === code, `Expected the refusal ${code}, but the answer was ${describe(answer)}.`)
    this.expectRuns(runs)
  }

  expectRuns(runs: number): void {
    expect(this.runs === runs, `\`execute\` was reached ${this.runs} times instead of ${runs}.`)
  }
}
