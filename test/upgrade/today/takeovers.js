// Today's code goes on with the chats that staff had taken over, and with each chat's memory.
import assert from 'node:assert/strict'
import { call, get, post, readTimeline, say, staff } from '../app.js'
import { assertHas } from './answers.js'

const support = staff('support')

export async function continueTakeovers(check, { ok, open }) {
  const repliesAfter = async (chat, cursor) => {
    const { events } = await ok(get(chat, `/updates?format=openai&after=${cursor}`))
    return events.filter(({ type }) => type === 'staff_message').map(({ text }) => text)
  }
  const { chat, handoffId, next, reply } = open.taken
  const handoff = (step, body) => ok(post(support, `/staff/handoffs/${handoffId}/${step}`, body))

  await check('hands the chat only the replies that it has not had', async () => {
    await handoff('reply', { text: 'It is on its way.' })
    assert.deepEqual(await repliesAfter(chat, next), [reply.text, 'It is on its way.'])
  })
  await check('shows the taker old and new contact details', async () => {
    await ok(say(chat, { role: 'user', text: 'Or call +358 40 555 0177' }))
    const { notes, turns } = await handoff('read')
    assert.deepEqual(notes, ['Please call +358 40 555 0142'])
    assert.deepEqual(
      turns.filter(({ role }) => role === 'user').map(({ text }) => text),
      ['Or write to oru.tamaki@example.com', 'Or call +358 40 555 0177']
    )
  })
  await check('hands a chat back to the model, and serves its contact details no more', async () => {
    await handoff('close')
    assertHas(await ok(call(chat, 'hours')), { status: 'succeeded' })
    assert.doesNotMatch(JSON.stringify(await ok(readTimeline(support, chat.sessionId))), /555 01|tamaki/)
  })
  await check('delivers a reply whose handoff had closed, as it was written', async () => {
    assert.deepEqual(await repliesAfter(open.handedBack.chat, open.handedBack.next), [open.handedBack.reply.text])
  })
}

export async function continueMemories(check, { ok, record }) {
  const textsOf = async ({ sessionId }) =>
    (await ok(readTimeline(support, sessionId))).items.filter(({ type }) => type === 'turn').map(({ text }) => text)

  for (const { name, chat, next, hidden } of record.memories) {
    await check(`a chat’s memory still knows ${name}`, async () => {
      const stranger = await ok(post({ userId: 'stranger', tenantId: 'north' }, '/sessions', {}))
      const before = await textsOf(chat)
      for (const speaker of [chat, stranger]) await ok(say(speaker, { role: 'user', text: next }))
      assert.deepEqual(await textsOf(stranger), [next], 'This turn needs no memory any more. Choose a harder one.')
      const texts = await textsOf(chat)
      assert.equal(texts.length, before.length + 1)
      assert.doesNotMatch(texts.join('\n'), new RegExp(hidden, 'i'))
    })
  }
  await check('serves chats whose memory has been idle for a day as before', async () => {
    for (const { sessionId, timeline } of record.idleChats)
      assertHas(await ok(readTimeline(support, sessionId)), timeline)
  })
}
