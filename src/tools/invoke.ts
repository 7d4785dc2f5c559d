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

/** What a callback is given. Its `signal` is made on first use, since most callbacks never look at it. */
class Context {
  #controller: AbortController | undefined

  /** An own field and not a class's getter, so that a callback can pass its context on with a spread. */
  static readonly #SIGNAL: PropertyDescriptor = {
    enumerable: true,
    get(this: Context): AbortSignal {
      return Context.controllerOf(this).signal
    }
  }

  constructor(fields: object) {
    Object.defineProperty(Object.assign(this, fields), 'signal', Context.#SIGNAL)
  }

  static controllerOf(context: Context): AbortController {
    context.#controller ??= new AbortController()
    return context.#controller
  }
}

const isPending = (answer: unknown): boolean => typeof (answer as PromiseLike<unknown> | undefined)?.then === 'function'

/** Calls a team's callback with `fields` and a `signal`, and gives up on it after `timeoutMs`. */
export function invoke(callback: Callback, fields: object, timeoutMs: number): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const context = new Context(fields)
    const answer = callback(context as never)
    if (!isPending(answer)) return resolve(answer)
    const pending = Promise.resolve(answer)
    const timer = setTimeout(() => {
      reject(new TimedOut(pending))
      Context.controllerOf(context).abort(new DOMException('The callback took too long.', 'TimeoutError'))
    }, timeoutMs)
    const settling = (settle: (result: unknown) => void) => (result: unknown) => {
      clearTimeout(timer)
      settle(result)
    }
    pending.then(settling(resolve), settling(reject))
  })
}
