// The 16 tools of tau-bench's retail domain (Sierra, MIT), with their schemas unchanged. Their handlers record and echo.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { defineTool } from 'fastify-toolgate'

export const TAU_TENANT = 'north'

export const readTau = (dataFolder, name) =>
  JSON.parse(readFileSync(join(dataFolder, 'tau-retail', `${name}.json`), 'utf8'))

function loaderOver({ users, orders }) {
  const payers = new Map(
    Object.entries(users).flatMap(([id, user]) => Object.keys(user.payment_methods).map((method) => [method, id]))
  )
  const owned = (ownerId) => ownerId && { tenantId: TAU_TENANT, ownerId }
  return ({ input: { order_id: order, user_id: user, payment_method_id: method } }) => {
    const data = order === undefined ? users[user] : orders[order]
    return (
      data && {
        ref: order === undefined ? `user:${user}` : `order:${order}`,
        ...owned(data.user_id ?? user),
        related: method === undefined ? [] : [owned(payers.get(method))],
        data
      }
    )
  }
}

/**
 * `tools` is ready to mount; everything in the shop belongs to the tenant `tenantId`.
 * `executions` gains `{ name, input, writes, userId, idempotencyKey }` whenever a handler runs.
 */
export function tauTools(dataFolder) {
  const target = loaderOver(readTau(dataFolder, 'db'))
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
      execute: ({ input, principal, idempotencyKey }) => {
        executions.push({ name, input, writes, userId: principal?.userId, idempotencyKey })
        return { echo: input }
      }
    })
  })
  return { tools, executions, tenantId: TAU_TENANT }
}
