import t from 'tap'
import { invoke, TimedOut } from '#dist/src/tools/invoke'

t.test('a context keeps its signal however it is passed on, and that aborts at the time-out', async (t) => {
  let signals
  const callback = (context) => {
    signals = [context, { ...context }, new Proxy(context, {}), Object.create(context)].map(({ signal }) => signal)
    return new Promise(() => {})
  }
  await t.rejects(invoke(callback, {}, 1), TimedOut)
  t.same([new Set(signals).size, signals[0].aborted], [1, true])
})
