import { toolMatrix } from 'fastify-toolgate/testing'
import t from 'tap'
import { Carrier } from '#dist/examples/shop/carrier'
import { openShopDatabase } from '#dist/examples/shop/db/open'
import { callbacks, carrierJobs, orders, providerRefunds, slots } from '#dist/examples/shop/db/tables'
import { Payments } from '#dist/examples/shop/payments'
import { shopTools } from '#dist/examples/shop/tools/index'
import { freshShopDatabase } from '../examples/start-shop.js'
import { avoidMidnight } from '../support/app.js'
import { shopExamples } from './shop-examples.js'

const database = await freshShopDatabase()
const { db, close } = await openShopDatabase(database.options)
const payments = new Payments(db)
const matrix = toolMatrix({ tools: shopTools(db, payments, new Carrier(db)), examples: shopExamples })
t.teardown(async () => {
  await matrix.close()
  await close()
  await database.drop()
})
const rows = () =>
  Promise.all([orders, slots, callbacks].map((table) => db.select().from(table).orderBy(table.id, table.branch)))
const outside = () => Promise.all([db.$count(providerRefunds), db.$count(carrierJobs)])
const before = await rows()
t.beforeEach(avoidMidnight)
const firstReal = matrix.cases.findIndex(({ check }) => /for real|reservation/.test(check))

t.test('the shop passes the matrix, which changes nothing in it', async (t) => {
  for (const { name, run } of matrix.cases.slice(0, firstReal)) await t.resolves(run(), name)
  t.strictSame(await rows(), before)
  t.same(await outside(), [0, 0])
})

t.test('the examples that ask for it run last, for real, and are undone where they can be', async (t) => {
  const real = matrix.cases.slice(firstReal)
  t.same(
    new Set(real.map(({ check }) => check)),
    new Set(['runs for real', 'runs for real as a guest', 'reservation is released', 'reservation is taken over'])
  )
  for (const { name, run } of real) await t.resolves(run(), name)
  t.strictSame(await rows(), before)
  t.same(await outside(), [1, 1])
  t.equal(await payments.refundedCents('1017'), 2000)
})
