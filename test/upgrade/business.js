// The team's side, which the upgrade leaves as it is: the same tools, over orders that are carried across.
import { Type } from '@sinclair/typebox'
import { defineTool, deny, untrusted } from 'fastify-toolgate'

const Text = Type.String({ maxLength: 100 })

/** `effects` lists what really happened, as `{ step, actionId, order, output }`. */
export function createBusiness({ orders, effects } = { orders: {}, effects: [] }) {
  /** By order id: a function that replaces the next step on it, and may call the real one that it is given. */
  const faults = new Map()
  let answerReconcile
  const answering = new Promise((resolve) => (answerReconcile = resolve))

  function disturbed(id, step) {
    const fault = faults.get(id)
    faults.delete(id)
    return fault ? fault(step) : step()
  }
  const effect = (step, change) => (context) =>
    disturbed(context.input.id, () => {
      const output = change(context)
      effects.push({ step, actionId: context.idempotencyKey, order: context.input.id, output })
      return output
    })
  async function reconcile({ input, idempotencyKey }) {
    await answering
    return disturbed(input.id, () => {
      const found = effects.find(({ actionId }) => actionId === idempotencyKey)
      return found ? { status: 'succeeded', output: found.output } : { status: 'failed' }
    })
  }

  const target = ({ input }) => {
    const order = orders[input.id]
    return order && { ref: `order:${order.id}`, tenantId: order.tenantId, ownerId: order.ownerId, data: order }
  }
  const setNote = {
    risk: 'reversible',
    input: Type.Object({ id: Text, note: Text }),
    output: Type.Object({ previous: Text }),
    target,
    preview: ({ input }) => ({ title: 'Change the note', details: [{ label: 'Note', value: input.note }] }),
    execute: effect('note', ({ input, target: order }) => {
      const previous = order.note
      order.note = input.note
      return { previous }
    }),
    undo: effect('undo', ({ output, target: order }) => {
      order.note = output.previous
    })
  }
  const hours = {
    risk: 'public',
    input: Type.Object({}),
    output: Type.Object({ text: Text }),
    execute: () => ({ text: 'Nine to five' })
  }
  const definitions = {
    hours,
    reviews: { ...hours, output: Type.Object({ text: untrusted(Text) }) },
    withdrawn: hours,
    setNote,
    hastyNote: { ...setNote, timeoutMs: 1000 },
    reconciledNote: { ...setNote, timeoutMs: 600_000, reconcile, reconcileUndo: reconcile },
    callback: {
      risk: 'reversible',
      input: Type.Object({ time: Text }),
      output: Type.Object({ time: Text }),
      target: 'self',
      preview: ({ input }) => ({ title: `Call back in the ${input.time}` }),
      execute: effect('callback', ({ input }) => input),
      undo: effect('undo', () => undefined)
    },
    refund: {
      risk: 'critical',
      input: Type.Object({ id: Text, cents: Type.Integer() }),
      output: Type.Object({ cents: Type.Integer() }),
      target,
      authorize: ({ target: order }) => !order.locked || deny('locked', 'The order is locked.'),
      preview: ({ input, target: order }) => ({ title: 'Refund', quote: { cents: input.cents - order.fee } }),
      approval: ({ input }) => input.cents >= 500,
      cost: ({ input }) => input.cents,
      limits: { sessionCost: 700, userCostPerDay: 1000 },
      execute: effect('refund', ({ quote }) => quote)
    }
  }
  const tools = Object.entries(definitions).map(([name, definition]) =>
    defineTool({ name, version: '1', description: `The ${name} tool.`, ...definition })
  )
  return { orders, effects, faults, answerReconcile, tools, target, effect, disturbed }
}
