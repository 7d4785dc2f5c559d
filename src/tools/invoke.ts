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

const ABORT = Symbol('abort')
type Context = Record<typeof ABORT, { controller?: AbortController }>

// Most callbacks never look at the signal, and making one is not cheap. Nor is a getter of its own for each context.
const LAZY_SIGNAL = {
  enumerable: true,
  configurable: true,
  get(this: Context): AbortSignal {
    const abort = this[ABORT]
    abort.controller ??= new AbortController()
    return abort.controller.signal
  }
}

function withinTime(pending: Promise<unknown>, abort: Context[typeof ABORT], timeoutMs: number): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new TimedOut(pending))
      abort.controller ??= new AbortController()
      abort.controller.abort(new DOMException('The callback took too long.', 'TimeoutError'))
    }, timeoutMs)
    void pending.then(resolve, reject).then(() => clearTimeout(timer))
  })
}

/**
 * Calls a team's callback with `fields`, to which it adds a `signal`, and gives up on it after `timeoutMs`.
 * It returns, or throws, at once if the callback does.
 */
export function invoke(callback: Callback, fields: object, timeoutMs: number): unknown {
  const context = fields as Context
  const abort = {}
  context[ABORT] = abort
  const result = callback(Object.defineProperty(context, 'signal', LAZY_SIGNAL) as never)
  const isPending = typeof (result as PromiseLike<unknown> | undefined)?.then === 'function'
  return isPending ? withinTime(Promise.resolve(result), abort, timeoutMs) : result
}
