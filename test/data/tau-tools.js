// The 16 tools of tau-bench's retail domain (Sierra, MIT), with their schemas unchanged and its policy as rules.
// Their handlers record and echo.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { defineTool } from 'fastify-toolgate'
import { TAU_POLICY } from './tau-policy.js'

export const TAU_TENANT = 'north'

export const readTau = (dataFolder, name) =>
  JSON.parse(readFileSync(join(dataFolder, 'tau-retail', `${name}.json`), 'utf8'))

function loaderOver(shop) {
  const payers = new Map(
    Object.entries(shop.users).flatMap(([id, user]) => Object.keys(user.payment_methods).map((method) => [method, id]))
  )
  const owned = (ownerId) => ownerId && { tenantId: TAU_TENANT, ownerId }
  return ({ input: { order_id: order, user_id: user, payment_method_id: method } }) => {
    const { users, orders, products } = shop
    const data = order === undefined ? users[user] : orders[order]
    const customer = users[data?.user_id ?? user]
    return (
      data && {
        ref: order === undefined ? `user:${user}` : `order:${order}`,
        ...owned(data.user_id ?? user),
        related: method === undefined ? [] : [owned(payers.get(method))],
        data: { order: orders[order], user: customer, method: customer.payment_methods[method], products }
      }
    )
  }
}

/**
 * `tools` is ready to mount; everything in the shop belongs to the tenant `tenantId`.
 * `executions` gains `{ name, input, writes, userId, idempotencyKey }` whenever a handler runs.
 * `reset` takes back what the writes have changed.
 */
export function tauTools(dataFolder) {
  const shop = readTau(dataFolder, 'db')
  const reset = () => Object.assign(shop, readTau(dataFolder, 'db'))
  const target = loaderOver(shop)
  const executions = []
  const tools = readTau(dataFolder, 'tools').map(({ name, description, parameters, writes }) => {
    const isOwned = 'order_id' in parameters.properties || 'user_id' in parameters.properties
    const preview = ({ input }) => ({
      title: name.replaceAll('_', ' '),
      details: Object.entries(input).map(([label, value]) => ({ label, value: String(value) }))
    })
    return defineTool({
      name,
      version: '1',
      description,
      risk: writes ? 'critical' : isOwned ? 'personal' : 'public',
      input: parameters,
      output: { type: 'object', properties: { echo: { type: 'object' } }, required: ['echo'] },
      ...(isOwned && { target }),
      ...(writes && { preview }),
      rules: TAU_POLICY[name]?.rules,
      execute: (context) => {
        const { input, principal, idempotencyKey } = context
        TAU_POLICY[name]?.apply?.(context)
        executions.push({ name, input, writes, userId: principal?.userId, idempotencyKey })
        return { echo: input }
      }
    })
  })
  return { tools, executions, reset, tenantId: TAU_TENANT }
}
