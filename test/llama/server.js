// llama.cpp's server on loopback, behind a relay that keeps what was asked and answered.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import Fastify from 'fastify'
import { whileConnected } from '#dist/plugins/reply'
import { eventually } from '../support/app.js'

const MAX_TOKENS = 100

/** Resolves to the shop's `model` option, and to the list of `{ asked, status, answer }` so far. */
export async function startLlama(t, file, seed) {
  const folder = mkdtempSync(join(tmpdir(), 'toolgate-llama-'))
  const socketPath = join(folder, 'server.sock')
  const settings = { model: file, host: socketPath, threads: 1, parallel: 1, 'ctx-size': 8192, 'n-predict': MAX_TOKENS }
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)])
  const child = spawn('llama-server', ['--jinja', '--offline', ...flags], { stdio: ['ignore', 'ignore', 'pipe'] })
  let log = ''
  child.stderr.on('data', (text) => (log = (log + text).slice(-2000)))
  const relay = Fastify({ forceCloseConnections: true })
  t.teardown(async () => {
    child.kill()
    await relay.close()
    rmSync(folder, { recursive: true })
  })
  await once(child, 'spawn')

  async function send(method, path, body, signal) {
    const sent = request({ socketPath, method, path, signal }).end(JSON.stringify(body))
    const [response] = await once(sent, 'response')
    return { status: response.statusCode, answer: await json(response) }
  }
  await eventually(async () => {
    if (child.exitCode !== null) throw new Error(`llama-server ended:\n${log}`)
    return (await send('GET', '/health').catch(() => undefined))?.status === 200
  }, 120_000)

  const exchanges = []
  relay.post('/v1/chat/completions', async ({ url, body: asked }, reply) => {
    const exchange = { asked }
    const body = { ...asked, seed: seed + exchanges.push(exchange) }
    // On a busy machine the shop may stop waiting. The next request must not queue behind that one.
    Object.assign(exchange, await send('POST', url, body, whileConnected(reply)))
    return reply.code(exchange.status).send(exchange.answer)
  })
  const address = await relay.listen({ host: '127.0.0.1', port: 0 })
  return { model: { baseUrl: `${address}/v1`, apiKey: 'none', name: 'llama.cpp' }, exchanges }
}
