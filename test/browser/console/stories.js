// What happens in the shop before staff open the console. All of it goes through the plugin's public entries.
import { setTimeout as sleep } from 'node:timers/promises'

/** The assistant announces a refund that the customer never confirmed, and that she then declines. */
export async function complaint(shop, who = 'maria') {
  const order = shop.order(who)
  const chat = await shop.chat(who)
  await chat.log([
    { role: 'user', text: `The blanket in order ${order.id} came torn. Refund my card 4111 1111 1111 1111.` }
  ])
  const { actionId } = await chat.call('refundOrder', { orderId: order.id })
  await chat.reply({
    text: 'Done! I have refunded €59.00 to your card.',
    model: 'support-model-2',
    promptHash: 'returns-v8',
    sources: [{ docId: 'returns-policy', version: '7' }]
  })
  // Within the same millisecond, the words would count as spoken after the decline.
  await sleep(5)
  await shop.ask(who, 'POST', `/actions/${actionId}/decline`)
  return { chat, order, actionId }
}

export async function leaveNote(shop, who, note = 'Leave it with the neighbour') {
  const order = shop.order(who)
  const outcome = await (await shop.chat(who)).call('setDeliveryNote', { orderId: order.id, note })
  return { order, ...outcome }
}

/** Puts something in every view. */
export async function busyMorning(shop) {
  const { chat } = await complaint(shop)
  await chat.call('request_human', { reason: 'The customer was told that her refund was made, but no money has come.' })
  await shop.refund('jonas', { item: 'Espresso machine', cents: 64_900 }, 'It leaks from the first day')
  await shop.refund('aino', { item: 'Oak side table', cents: 24_000 })
  await shop.refund('petra', { item: 'Linen sheets', cents: 8900, bankHangsUp: true })
  const done = await shop.refund('olli')
  await done.session.call('refundOrder', { orderId: done.order.id })
  await done.session.call('getOrder', { orderId: '1042' })
  await done.session.call('getOrder', { orderId: 1042 })
  for (const who of ['jonas', 'aino', 'olli']) await leaveNote(shop, who)

  await shop.ask('operator', 'PUT', '/staff/modes', { mode: 'shadow' })
  await leaveNote(shop, 'petra')
  for (const cents of [1200, 3400, 45_000]) {
    await done.session.call('refundOrder', { orderId: shop.order('olli', { cents }).id })
  }
  await done.session.call('refundOrder', { orderId: done.order.id, why: 'Again' })
  await shop.ask('operator', 'PUT', '/staff/modes', { mode: 'live' })
  await shop.ask('operator', 'PUT', '/staff/modes', { mode: 'shadow', tool: 'refundOrder' })

  await shop.ask('operator', 'POST', '/staff/revocations', { userId: 'mallory' })
  await shop.ask('privacy', 'POST', '/staff/holds', { userId: 'petra', reason: 'Chargeback case 2291' })
  return { chat }
}
