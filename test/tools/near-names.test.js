import t from 'tap'
import { nearNames } from '#dist/src/tools/near-names'

const OFFERED = ['cancelOrder', 'refundOrder', 'listOrders', 'get_order_details', 'get_user_details', 'request_human']

t.test('a name is near in another style, misspelt, reordered, shortened or prefixed', async (t) => {
  for (const [asked, meant] of [
    ['cancel_order', 'cancelOrder'],
    ['CANCELORDER', 'cancelOrder'],
    ['cancleOrder', 'cancelOrder'],
    ['order.cancel', 'cancelOrder'],
    ['mcp__shop__refundOrder', 'refundOrder'],
    ['list_order', 'listOrders'],
    ['getOrder', 'get_order_details'],
    ['getUserDetails', 'get_user_details']
  ]) {
    t.equal(nearNames(asked, OFFERED)[0], meant, asked)
  }
})

t.test('another thing to do is not near, and at most three names are given', async (t) => {
  for (const asked of ['deleteAccount', 'deleteOrder', 'search', '', '___', 'заказ', 'cancelOrder'.repeat(20)]) {
    t.same(nearNames(asked, OFFERED), [], asked.slice(0, 20))
  }
  t.same(nearNames('get', ['get_a', 'get_b', 'get_c', 'get_d']), ['get_a', 'get_b', 'get_c'])
})
