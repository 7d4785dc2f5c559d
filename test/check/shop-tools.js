import { Payments } from '#dist/examples/shop/payments'
import { createStore } from '#dist/examples/shop/store'
import { shopTools } from '#dist/examples/shop/tools/index'

export default { prefix: '/ai', tools: shopTools(createStore(), new Payments()) }
