import { randomUUID } from 'node:crypto'
import { asId, type Principal } from '../base/principal.js'
import type { Owned, Target, ToolDefinition, ToolPreview } from '../tools/define.js'
import { kindOf } from '../tools/rules.js'
import { type Callback, type Definition, isWrite } from '../tools/tool.js'
import type { Transaction } from '../tools/transaction.js'
import { Reservation } from './reservation.js'

interface CallContext {
  input: unknown
  principal?: Principal | undefined
  tenantId?: string
  actionId?: string | undefined
  idempotencyKey?: string
}

export const APPROVER = 'the-test-kit-approver'

/** What goes wrong between a write's proposal and its last check. */
export type LateFault = 'access' | 'roles' | 'owner' | 'quote' | 'loader'

/** One case's faults, and what the tool's callbacks were seen to do. */
export class Scene {
  #mark = randomUUID()
  readonly executions: CallContext[] = []
  readonly targets: (Target<unknown> | null | undefined)[] = []
  /** What the callbacks threw, for the report. */
  readonly errors: unknown[] = []
  /** The ids of the written rules that did not let a call pass. */
  readonly triggered = new Set<string>()
  cost = 0
  /** Once a preview is built, the gate's next questions are the last check. */
  proposed = false
  lateFault: LateFault | undefined
  alwaysConfirm = false
  /** Whether a write's own `execute`, `undo`, `reserve`, `release` and `transaction` are called. */
  real = false
  /** By their actions' ids. */
  readonly reservations = new Map<string | undefined, Reservation>()
  /** What `reserve` was last given, or would have been. */
  reserveContext: Record<string, unknown> | undefined
  undoResult: unknown
  /** What `execute` was last given, as the team's code knows it. */
  executeContext: Record<string, unknown> | undefined
  /** Answers for `execute`. `usual` gives what it would have returned. */
  instead: ((usual: () => unknown) => unknown) | undefined

  constructor(
    /** What a write returns when it is not run. */
    readonly output: unknown,
    /** Whose site a visitor is on. */
    readonly visitedTenant?: string
  ) {}

  strikes(fault: LateFault): boolean {
    return this.proposed && this.lateFault === fault
  }

  /** Each case has tenants of its own inside the gate, so that no budget, held target or breaker reaches the next. */
  tenant(tenantId: string | undefined): string {
    return `${this.#mark}/${tenantId ?? ''}`
  }

  /** From here on, the gate remembers nothing of this case. */
  startOver(): void {
    this.#mark = randomUUID()
  }

  refresh(principal: Principal): Principal | null {
    if (principal.userId === APPROVER) return principal
    if (this.strikes('access')) return null
    return this.strikes('roles') ? { ...principal, roles: [] } : principal
  }
}

/** The context as the team's code knows it, without the case's mark on the tenant. */
function unmarked({ tenantId: marked = '', principal, ...context }: CallContext): never {
  const tenantId = marked.slice(marked.indexOf('/') + 1)
  const tenant = tenantId && { tenantId }
  const { tenantId: _, ...person } = principal ?? {}
  return { ...context, ...tenant, principal: principal && { ...person, ...tenant } } as never
}

function marked<T extends Owned>(scene: Scene, owned: T | null | undefined): T | undefined {
  if (!owned) return undefined
  // A tenant that the gate could not read stays unreadable.
  const isReadable = owned.tenantId == null || asId(owned.tenantId) !== undefined
  return { ...owned, tenantId: isReadable ? scene.tenant(asId(owned.tenantId)) : null }
}

/** The team's transaction opens only for a real run. Even then, the gate's own statements stay out of that database. */
const standInTransaction = (given: Transaction<unknown>, current: () => Scene): Transaction<unknown> => ({
  begin: (work) => (current().real ? given.begin(work) : work(undefined)),
  // To each of them, an empty text says: go on, and nothing has committed before.
  query: async () => [{ answer: '' }],
  bind: (tx, loan) => (tx && given.bind?.(tx, loan)) ?? tx
})

/** The tool with its own schemas, loader, rules and preview. What could change anything is replaced by a recorder. */
export function standIn(given: ToolDefinition, current: () => Scene): ToolDefinition {
  const { reconcile, reconcileUndo, ...tool } = given as Definition
  const { target, preview, cost, confirm, undo, execute, reserve, release, transaction } = tool
  // Unless `reserve` is really called, no rule can find the action's reservation. So each is asked as for a new call.
  const ask = (callback: Callback, context: CallContext): unknown =>
    callback(unmarked(reserve && !current().real ? { ...context, actionId: undefined } : context))
  const changes: Partial<Record<keyof Definition, (context: CallContext) => unknown>> = {}
  for (const key of ['authorize', 'stepUp', 'approval', 'changes', 'replaces'] as const) {
    const callback = tool[key]
    if (typeof callback === 'function') changes[key] = (context) => ask(callback, context)
  }
  if (typeof target === 'function') {
    changes.target = async (context) => {
      const scene = current()
      if (scene.strikes('loader')) throw new Error('The test kit has taken the target system down.')
      const loaded = (await ask(target, context)) as Target<unknown> | null | undefined
      scene.targets.push(loaded)
      const related = loaded?.related?.map((object) => marked(scene, object))
      return (
        loaded && {
          ...marked(scene, loaded),
          related,
          ...(scene.strikes('owner') && { ownerId: 'a-new-owner', roles: [] })
        }
      )
    }
  }
  if (preview) {
    changes.preview = async (context) => {
      const scene = current()
      const shown = (await ask(preview, context)) as ToolPreview<unknown>
      const built = scene.strikes('quote') ? { ...shown, quote: { was: shown.quote } } : shown
      scene.proposed = true
      return built
    }
  }
  if (cost) changes.cost = async (context) => (current().cost = (await ask(cost, context)) as number)
  if (tool.risk === 'reversible') {
    changes.confirm = (context) =>
      current().alwaysConfirm || (typeof confirm === 'function' ? ask(confirm, context) : confirm === true)
  }
  if (undo) changes.undo = async (context) => current().real && (current().undoResult = await ask(undo, context))
  if (reserve && release) {
    changes.reserve = (context) => {
      current().reserveContext = unmarked(context)
      if (!current().real) return undefined
      current().reservations.set(context.actionId, new Reservation())
      return ask(reserve, context)
    }
    // It is a job, so it may come for the draft of an earlier case, which reserved nothing.
    changes.release = (context) =>
      current()
        .reservations.get(context.actionId)
        ?.release(async () => release(unmarked(context)))
  }
  changes.execute = (context) => {
    const scene = current()
    scene.executions.push(context)
    scene.executeContext = unmarked(context)
    const usual = (): unknown => (isWrite(tool) && !scene.real ? scene.output : ask(execute, context))
    return scene.instead ? scene.instead(usual) : usual()
  }
  return {
    ...tool,
    ...changes,
    rules: tool.rules?.map((rule) => {
      const kind = kindOf(rule)
      const condition = rule[kind]
      const watched = async (context: CallContext): Promise<unknown> => {
        const answer = typeof condition === 'function' ? await ask(condition, context) : condition
        if (answer !== false) current().triggered.add(rule.id)
        return answer
      }
      return { ...rule, [kind]: watched }
    }),
    transaction: transaction && standInTransaction(transaction, current)
  } as unknown as ToolDefinition
}
