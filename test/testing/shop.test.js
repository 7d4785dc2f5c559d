import { toolMatrix } from 'fastify-toolgate/testing'
import t from 'tap'
import { Payments } from '#dist/examples/shop/payments'
import { createStore } from '#dist/examples/shop/store'
import { shopTools } from '#dist/examples/shop/tools/index'
import { avoidMidnight } from '../support/app.js'
import { shopExamples } from './shop-examples.js'

const [store, payments] = [createStore(), new Payments()]
const matrix = toolMatrix({ tools: shopTools(store, payments), examples: shopExamples })
t.teardown(matrix.close)
t.beforeEach(avoidMidnight)
const firstReal = matrix.cases.findIndex(({ check }) => check === 'runs for real')

t.test('the shop passes the matrix, which changes nothing in it', async (t) => {
  for (const { name, run } of matrix.cases.slice(0, firstReal)) await t.resolves(run(), name)
  t.strictSame(store, createStore())
  t.equal(payments.refunds.size, 0)
})

t.test('the examples that ask for it run last, for real, and are undone where they can be', async (t) => {
  const real = matrix.cases.slice(firstReal)
  t.same(new Set(real.map(({ check }) => check)), new Set(['runs for real']))
  for (const { name, run } of real) await t.resolves(run(), name)
  t.strictSame(store, createStore())
  t.equal(payments.refundedCents('1017'), 2000)
})
