import { Type } from '@sinclair/typebox'
import { defineTool, ToolError, untrusted } from 'fastify-toolgate'
import { exchange } from './http.js'

/** Tools of every kind, in front of the payment provider at `url`. */
export function paymentTools(url, timeoutMs = 20_000) {
  const target = async ({ input: { account }, signal }) => {
    const { body } = await exchange(`${url}/accounts/${account}`, { signal })
    return { ref: `account:${account}`, tenantId: 'north', ownerId: body.owners, data: body }
  }
  const reconcile = async ({ idempotencyKey, signal }) => {
    const { status, body } = await exchange(`${url}/entries/${idempotencyKey}`, { signal })
    return status === 200 ? { status: 'succeeded', output: body } : { status: 'failed' }
  }

  function write(name, risk, { idempotent = false, ...rules } = {}) {
    const send = (kind) => async (context) => {
      const payload = { ...context.input, kind, tool: name, key: context.idempotencyKey, idempotent }
      // Half of the orders ignore the signal, so that their answers can arrive late.
      const signal = payload.cents % 2 === 0 ? context.signal : undefined
      const { status, body } = await exchange(`${url}/entries`, { method: 'POST', payload, signal })
      if (status === 402) throw new ToolError('declined', 'The provider declined it.')
      if (status !== 200) throw new Error(`The provider answered ${status}.`)
      return body
    }
    return defineTool({
      name,
      version: '1',
      description: 'Move money.',
      risk,
      timeoutMs,
      idempotent,
      target,
      ...rules,
      input: Type.Object({ account: Type.String(), order: Type.String(), cents: Type.Integer() }),
      output: Type.Object({ receipt: Type.Integer() }),
      preview: ({ input }) => ({ title: `Pay ${input.cents} cents for ${input.order}` }),
      execute: send('payment'),
      undo: send('reversal'),
      reconcile,
      reconcileUndo: reconcile
    })
  }

  const read = (name, risk, { text = Type.String(), ...rules } = {}) =>
    defineTool({
      name,
      version: '1',
      description: 'Look something up.',
      risk,
      ...rules,
      input: Type.Object({ page: Type.Optional(Type.Integer()) }),
      output: Type.Object({ text }),
      execute: () => ({ text: name })
    })

  const cost = ({ input }) => input.cents
  return [
    write('credit', 'reversible'),
    write('creditIdempotent', 'reversible', { idempotent: true }),
    write('pay', 'critical'),
    write('payIdempotent', 'critical', { idempotent: true }),
    write('wire', 'critical', { approval: true }),
    write('tip', 'reversible', { cost, limits: { sessionCost: 500 } }),
    write('donate', 'critical', { cost, limits: { userCostPerDay: 300 } }),
    read('hours', 'public'),
    read('reviews', 'public', { text: untrusted(Type.String()) }),
    read('balance', 'personal', { target: 'self' }),
    read('statement', 'personal', { target: 'self', limits: { sessionCalls: 4 } })
  ]
}
