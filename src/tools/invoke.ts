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

const ABORTING = Symbol('aborting')

/** Holds a callback's controller, which is made on first use, since most callbacks never look at their `signal`. */
interface Aborting {
  controller?: AbortController
}

const controllerOf = (aborting: Aborting): AbortController => (aborting.controller ??= new AbortController())

/** An own field, so that a callback can pass its context on with a spread. One getter for all keeps contexts quick to build. */
const SIGNAL: PropertyDescriptor = {
  enumerable: true,
  get(this: { [ABORTING]: Aborting }): AbortSignal {
    return controllerOf(this[ABORTING]).signal
  }
}

const isPending = (answer: unknown): boolean => typeof (answer as PromiseLike<unknown> | undefined)?.then === 'function'

/** Calls a team's callback with `fields` and a `signal`, and gives up on it after `timeoutMs`. */
export function invoke(callback: Callback, fields: object, timeoutMs: number): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const aborting: Aborting = {}
    const context = Object.defineProperty(Object.assign({}, fields), ABORTING, { value: aborting })
    Object.defineProperty(context, 'signal', SIGNAL)
    const answer = callback(context as never)
    if (!isPending(answer)) return resolve(answer)
    const pending = Promise.resolve(answer)
    const timer = setTimeout(() => {
      reject(new TimedOut(pending))
      controllerOf(aborting).abort(new DOMException('The callback took too long.', 'TimeoutError'))
    }, timeoutMs)
    const settling = (settle: (result: unknown) => void) => (result: unknown) => {
      clearTimeout(timer)
      settle(result)
    }
    pending.then(settling(resolve), settling(reject))
  })
}
