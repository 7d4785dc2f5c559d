import type { Callback } from './tool.js'

export class TimedOut extends Error {
  override readonly name = 'TimedOut'
  constructor(
    /** The callback's own promise, which may still settle. */
    readonly late: Promise<unknown>
  ) {
    super('The callback took too long.')
  }
}

/** Calls a team's callback with `fields` and a `signal`, and gives up on it after `timeoutMs`. */
export function invoke(callback: Callback, fields: object, timeoutMs: number): Promise<unknown> {
  // Most callbacks never look at the signal, and making one is not cheap.
  let controller: AbortController | undefined
  const context = {
    get signal(): AbortSignal {
      controller ??= new AbortController()
      return controller.signal
    },
    ...fields
  }
  return new Promise((resolve, reject) => {
    const result = callback(context as never)
    if (typeof (result as PromiseLike<unknown> | undefined)?.then !== 'function') return resolve(result)
    const pending = Promise.resolve(result)
    const timer = setTimeout(() => {
      reject(new TimedOut(pending))
      controller ??= new AbortController()
      controller.abort(new DOMException('The callback took too long.', 'TimeoutError'))
    }, timeoutMs)
    void pending.then(resolve, reject).then(() => clearTimeout(timer))
  })
}
