import { stepCountIs, streamText } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import { chatTurn, logSteps } from 'fastify-toolgate/ai-sdk'
import t from 'tap'
import { DatabaseDown } from '#dist/db/store'
import { itemsOf } from '../dialog/support.js'
import { REFUSED, startStore, waits } from '../replies/support.js'

const { gate, open, staff } = await startStore(t)
const turnsOf = ({ id }) => itemsOf(staff('support'), id, 'turn')
const usage = { inputTokens: {}, outputTokens: {} }

/** Each step is a list of pieces of text, calls as `[name, input]`, and promises for the model to wait for. */
function model(...steps) {
  async function* parts(step) {
    const isText = (piece) => typeof piece === 'string'
    if (step.some(isText)) yield { type: 'text-start', id: '0' }
    for (const piece of step) {
      if (isText(piece)) yield { type: 'text-delta', id: '0', delta: piece }
      else if (!Array.isArray(piece)) await piece
    }
    if (step.some(isText)) yield { type: 'text-end', id: '0' }
    const calls = step.filter(Array.isArray)
    for (const [toolName, sent] of calls) {
      const input = isText(sent) ? sent : JSON.stringify(sent)
      yield { type: 'tool-call', toolCallId: crypto.randomUUID(), toolName, input }
    }
    yield { type: 'finish', finishReason: { unified: calls.length > 0 ? 'tool-calls' : 'stop' }, usage }
  }
  return new MockLanguageModelV3({
    modelId: 'mock-1',
    doStream: async () => ({ stream: ReadableStream.from(parts(steps.shift())) })
  })
}

/** What the customer reads. `onText` gets each piece as it arrives. */
async function respond(session, model, { onText, details, ...options } = {}) {
  const turn = await chatTurn(
    session,
    [{ id: crypto.randomUUID(), role: 'user', parts: [{ type: 'text', text: 'Hi' }] }],
    details
  )
  let read = ''
  for await (const part of streamText({ ...turn, model, stopWhen: stepCountIs(5), ...options }).toUIMessageStream()) {
    if (part.type === 'error') throw new Error(part.errorText)
    if (part.type !== 'text-delta') continue
    read += part.delta
    onText?.()
  }
  return read
}

/** A promise for the model to wait for, which only text that has reached the customer resolves. */
function untilRead() {
  let onText
  const read = new Promise((resolve) => (onText = resolve))
  return { read, onText }
}

t.test('a false claim never goes out, and an honest reply has the notice after it', async (t) => {
  const { session, order } = await open()
  const notice = waits(`Cancel ${order.id}`)
  const details = { promptHash: 'v7' }
  t.equal(await respond(session, model([['cancel', { id: order.id }]], ['It is ', 'cancelled!']), { details }), notice)
  t.equal(await respond(session, model(['Please ', 'confirm.'])), `Please confirm.\n\n${notice}`)
  t.equal(await respond(session, model(['Yes, I have ', 'cancelled it.'])), notice, 'also in a later turn')
  t.has(await turnsOf(session), [
    { text: notice, withheld: 'It is cancelled!', model: 'mock-1', promptHash: 'v7' },
    { text: 'Please confirm.', notice }
  ])
})

t.test('with nothing undone, text goes out while the model is still writing', async (t) => {
  const { session, order } = await open()
  const note = (input) => [['setNote', { id: order.id, ...input }]]
  for (const before of [[], [note({ note: 'Ring' })], [note({}), note({ note: 'Knock' })]]) {
    const { read, onText } = untilRead()
    t.equal(await respond(session, model(...before, ['Thank ', read, 'you.']), { onText }), 'Thank you.')
  }
})

t.test('the notice follows what had gone out before the call, and the log says that it was shown', async (t) => {
  const { session, order } = await open()
  const notice = waits(`Cancel ${order.id}`)
  const claiming = model(['I have cancelled it.', ['cancel', { id: order.id }]])
  t.equal(await respond(session, claiming, { stopWhen: stepCountIs(1) }), `I have cancelled it.\n\n${notice}`)
  const [turn] = await turnsOf(session)
  t.has(turn, { text: 'I have cancelled it.', notice, claim: 'contradicted' })
  t.equal(turn.withheld, undefined)
})

t.test('a reply that ends with a call still has its notice', async (t) => {
  const { session } = await open()
  t.equal(await respond(session, model([['cancel', { id: 'none' }]]), { stopWhen: stepCountIs(1) }), REFUSED)
})

t.test('beside logSteps, each step is logged once', async (t) => {
  const { session, order } = await open()
  const onStepFinish = logSteps(session, { promptHash: 'v8' })
  await respond(session, model(['Let me look.', ['order', { id: order.id }]], ['It is paid.']), { onStepFinish })
  t.same(
    (await turnsOf(session)).map(({ text, promptHash }) => `${text} ${promptHash}`),
    ['Let me look. v8', 'It is paid. v8']
  )
})

t.test('if the gate cannot be asked, the text is shown with a notice that says so', async (t) => {
  const { session } = await open()
  t.capture(gate, 'loadRecord', () => Promise.reject(new DatabaseDown()))
  t.match(await respond(session, model(['Done.'])), /^Done\.\n\nWe could not check this answer/)
})

t.test('a write whose arguments the SDK cannot read has its notice', async (t) => {
  const { session, order } = await open()
  t.equal(await respond(session, model([['cancel', `{"id":"${order.id}"`]], ['I have cancelled your order.'])), REFUSED)
})
