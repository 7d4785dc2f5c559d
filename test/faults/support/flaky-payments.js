// The payment provider on a bad day, as a process of its own.
import { setTimeout as sleep } from 'node:timers/promises'
import { startPayments } from './payments.js'
import { serve } from './processes.js'
import { seeded } from './random.js'

await serve(async ({ seed, timeoutMs }) => {
  const random = seeded(seed)
  const after = (ms, answer) => sleep(ms).then(answer)
  const behaviours = [
    [2, () => [402, {}]],
    [1, () => [500, {}]],
    [1, () => undefined],
    [1, (book) => book() && [500, {}]],
    [1, (book) => book() && undefined],
    // It commits and then hangs; it commits only after the caller has given up; it hangs and never commits.
    [1, (book) => book() && after(timeoutMs * 3)],
    [1, (book) => after(timeoutMs * (1 + random.next()), book)],
    [1, () => after(timeoutMs * 3)],
    [10, (book) => after((timeoutMs / 2) * random.next(), book)],
    [81, (book) => after(10 * random.next(), book)]
  ]
  const { url } = await startPayments({ onEntry: (_entry, book) => random.weighted(behaviours)(book) })
  return url
})
