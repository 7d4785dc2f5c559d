import t from 'tap'
import { Recent } from '#dist/src/recent'

t.test('an entry lasts at least one period and less than two, however often it is read', async (t) => {
  let now = 0
  t.intercept(performance, 'now', { value: () => now })
  for (const step of [1, 70, 99, 150, 500]) {
    const cache = new Recent(100)
    now = Math.ceil(now / 100) * 100
    const setAt = now
    cache.set('key', 1)
    for (; now < setAt + 600; now += step) {
      const age = now - setAt
      if (cache.get('key') ? age >= 200 : age < 100) t.fail(`wrong at ${age} ms, in steps of ${step}`)
    }
    t.equal(cache.get('key'), undefined)
  }
})

t.test('it is bounded', async (t) => {
  const cache = new Recent(60_000)
  for (let n = 1; n <= 20_000; n++) cache.set(`key ${n}`, n)
  t.same([cache.get('key 1'), cache.get('key 20000')], [undefined, 20_000])
})
