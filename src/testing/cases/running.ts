import { TimedOut } from '../../tools/invoke.js'
import { type Answer, type Check, expect, KIT_LIMITS, type Trial } from '../trial.js'

const SECRET = 'postgres://app:a-password@db.internal'

export async function expectValidOutput({ tool, owner }: Trial, answer: Answer): Promise<void> {
  expect(!('outputWithheld' in answer), 'The output does not fit the output schema.')
  if (tool.receipt) expect('receipt' in (await owner.action(answer)), '`receipt` failed, so the user gets none.')
}

export const exampleWorks: Check = {
  async run(trial) {
    const proposed = await trial.propose()
    if (proposed.status === 'needs_confirmation') trial.expectRuns(0)
    const answer = await trial.agree(proposed)
    trial.expectSuccess(answer)
    trial.expectRuns(1)
    if (trial.example.output !== undefined) await expectValidOutput(trial, answer)
  }
}

export const countLimit: Check = {
  async run(trial) {
    const { tool, input, scene } = trial
    const { sessionCalls = Infinity, sessionCost = Infinity, userCostPerDay = Infinity } = tool.limits
    const most = Math.min(sessionCalls, tool.writes ? KIT_LIMITS.sessionWrites : KIT_LIMITS.sessionCalls)
    const budget = Math.min(sessionCost, userCostPerDay)
    // A read's own `execute` runs once, however many calls it takes to reach the limit.
    let first: unknown
    scene.instead = (usual) => (first ??= usual())
    const chat = await trial.openChat()
    const call = async (): Promise<Answer> => trial.agree(await chat.call(tool.name, input))
    trial.expectSuccess(await call())
    expect(budget === Infinity || scene.cost > 0, 'The example costs 0, so the cost limit never stops it.')
    const allowed = Math.floor(Math.min(most, (budget / scene.cost) * (1 + 1e-12)))
    while (trial.runs < allowed) trial.expectSuccess(await call())
    trial.expectRefusal(await call(), 'budget_exceeded', allowed)
  }
}

/** A read fails, and a transaction rolls back. Any other write is held as unknown, and is not repeated. */
async function expectContained(trial: Trial, failure: () => Error): Promise<void> {
  const { tool, scene } = trial
  scene.instead = () => Promise.reject(failure())
  const answer = await trial.complete()
  const attempts = tool.writes && !tool.idempotent ? 1 : trial.runs
  trial.expectRefusal(answer, tool.writes && !tool.transaction ? 'outcome_unknown' : 'tool_error', attempts)
  expect(!JSON.stringify(answer).includes(SECRET), 'The error’s message reached the answer.')
  if (!tool.writes) return
  const keys = new Set(scene.executions.map(({ idempotencyKey }) => idempotencyKey))
  expect(keys.size === 1, 'A retry had another idempotency key.')
  scene.instead = undefined
  // Nothing happened, so the user may try again.
  if (tool.transaction) return trial.expectSuccess(await trial.complete())
  trial.expectRefusal(await trial.complete(), 'outcome_unknown', attempts)
}

export const timeLimit: Check = {
  // What the gate raises once `timeoutMs` is up, so that the case need not wait that long.
  run: (trial) => expectContained(trial, () => new TimedOut(new Promise(() => {})))
}

export const systemDown: Check = {
  async run(trial) {
    const { tool, scene } = trial
    if (tool.writes && typeof tool.target === 'function') {
      scene.lateFault = 'loader'
      trial.expectRefusal(await trial.complete(), 'tool_error')
      scene.lateFault = undefined
    }
    await expectContained(trial, () => new Error(`connect ECONNREFUSED ${SECRET}`))
  }
}
