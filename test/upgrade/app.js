// One app for both sides. A request is plain data, so that today's code can be sent what the release was.
import { setTimeout as sleep } from 'node:timers/promises'
import Fastify from 'fastify'
import toolgate from 'fastify-toolgate'

export const RETIRED_SECRET = 'the-first-secret-of-at-least-32-characters'
export const SECRET = 'the-second-secret-of-at-least-32-characters'
export const REASON = 'A complaint about a delivery'
export const HOUR = 3_600_000
export const DAY = 24 * HOUR

export const staff = (role, tenantId = 'north') => ({ userId: `staff-${role}`, tenantId, roles: [`toolgate:${role}`] })

/** `who` is a principal, or a chat with its `token`. */
export const get = (who, path) => ({ who, method: 'GET', path })
export const post = (who, path, body) => ({ who, method: 'POST', path, body })
export const call = (chat, tool, input = {}, key) => ({ ...post(chat, `/tools/${tool}`, input), key })
export const undo = (user, { actionId }) => post(user, `/actions/${actionId}/undo`)
export const agree = (who, verb, { actionId, digest }) => post(who, `/actions/${actionId}/${verb}`, { digest })
export const say = (chat, ...turns) => post(chat, '/dialog/turns', { turns })
export const readTimeline = (who, sessionId) => post(who, `/staff/sessions/${sessionId}/timeline`, { reason: REASON })

function credential(who) {
  if (!who) return {}
  return who.token ? { authorization: `Bearer ${who.token}` } : { 'x-login': JSON.stringify(who) }
}

export async function startApp(options) {
  const app = Fastify({ pluginTimeout: 300_000 })
  const auth = {
    resolve: ({ headers }) => JSON.parse(headers['x-login'] ?? 'null'),
    refresh: (principal) => principal,
    anonymousTenant: () => 'north'
  }
  // Drafts have to outlast the run on a slow machine.
  await app.register(toolgate, { prefix: '/ai', auth, confirmationTtlSeconds: 1800, ...options })
  await app.ready()

  async function send({ who, method, path, body, key }) {
    const headers = { ...credential(who), ...(key && { 'idempotency-key': key }) }
    const response = await app.inject({ method, url: `/ai${path}`, headers, payload: body })
    const isJson = /^application\/(problem\+)?json(;|$)/.test(response.headers['content-type'])
    return { status: response.statusCode, body: isJson ? response.json() : response.body }
  }
  return { app, send }
}

/** The body of the answer to a request that must not be refused. */
export async function accepted(send, request) {
  const { status, body } = await send(request)
  if (status >= 300) throw new Error(`${request.method} ${request.path} answered ${JSON.stringify(body)}`)
  return body
}

/** Retries `assertions` while background work is under way. */
export async function eventually(assertions) {
  for (const deadline = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return await assertions()
    } catch (error) {
      if (Date.now() > deadline) throw error
    }
  }
}
