import { type CheckName, type MatrixOptions, planCases } from '../../src/testing/plan.js'
import { type Rig, startRig } from './rig.js'

export type { CheckName, MatrixOptions } from '../../src/testing/plan.js'
export type { ActionRef, Example, TestChat, TestUser } from '../../src/testing/types.js'
export { type LogInOptions, logIn, loginToken, type SigningOptions } from './log-in.js'

export interface MatrixCase {
  /** `refundOrder: object of another user` */
  name: string
  tool: string
  check: CheckName
  /** The example's reason for leaving it out. `run` then does nothing. */
  skip: string | undefined
  /** Rejects with what is wrong. Its `cause` is what a callback threw, if one did. */
  run: () => Promise<void>
}

export interface Matrix {
  cases: MatrixCase[]
  /** Takes a few seconds. The first case does it otherwise, and may then pass a runner's time limit. */
  start: () => Promise<void>
  close: () => Promise<void>
}

/**
 * The pre-launch matrix, as named cases for any test runner. It calls the tools' loaders, rules, previews and reads,
 * but no write's `execute`, `undo`, `reserve`, `release` or `transaction` unless its example says `runForReal`.
 */
export function toolMatrix(options: MatrixOptions): Matrix {
  let rig: Promise<Rig> | undefined
  let queue: Promise<unknown> = Promise.resolve()
  const started = (): Promise<Rig> => (rig ??= startRig(options))
  const inTurn = (work: () => Promise<void>): Promise<void> => {
    const done = queue.then(work)
    queue = done.catch(() => {})
    return done
  }
  return {
    cases: planCases(options).map((planned) => {
      const { name, tool, check, example } = planned
      const skip = example.skip?.[check]
      const run = async (): Promise<void> => (skip ? undefined : inTurn(async () => (await started()).run(planned)))
      return { name, tool: tool.name, check, skip, run }
    }),
    start: () => started().then(() => {}),
    close: () =>
      inTurn(async () => {
        const running = await rig?.catch(() => undefined)
        rig = undefined
        await running?.close()
      })
  }
}

export interface CaseResult extends Omit<MatrixCase, 'run'> {
  status: 'passed' | 'failed' | 'skipped'
  error?: Error
}

/** Runs the whole matrix, without a test runner. */
export async function checkTools(options: MatrixOptions): Promise<{ ok: boolean; results: CaseResult[] }> {
  const { cases, start, close } = toolMatrix(options)
  const results: CaseResult[] = []
  await start()
  for (const { run, ...about } of cases) {
    const result = await run().then(
      () => ({ status: about.skip ? 'skipped' : 'passed' }) as const,
      (error: Error) => ({ status: 'failed', error }) as const
    )
    results.push({ ...about, ...result })
  }
  await close()
  return { ok: results.every(({ status }) => status !== 'failed'), results }
}
