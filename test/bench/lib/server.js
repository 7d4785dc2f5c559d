import { fork } from 'node:child_process'
import { once } from 'node:events'
import { createAccounts } from './account-table.js'

/**
 * Runs the app that `module` (a URL) builds in a process of its own, on loopback.
 * `usage()` resolves to its `effects`, `cpuMicroseconds` and `process.memoryUsage()`; ask once at a time.
 */
export async function startServer(module, { databaseUrl, options = {}, execArgv = [] }) {
  // From the module's own checkout, because `serve.js` must read the same count of effects that the app adds to.
  const child = fork(new URL('../lib/serve.js', module), [String(module), JSON.stringify(options)], {
    execArgv,
    env: { PATH: process.env.PATH, NODE_ENV: 'production', DATABASE_URL: databaseUrl },
    // Standard output is kept for the results.
    stdio: ['ignore', process.stderr, 'inherit', 'ipc']
  })
  const exited = once(child, 'exit')

  async function nextMessage() {
    const message = await Promise.race([once(child, 'message'), exited.then(() => undefined)])
    if (!message) throw new Error(`The server of ${module} exited`)
    return message[0]
  }

  const { origin } = await nextMessage()
  return {
    origin,
    usage() {
      if (child.connected) child.send('usage')
      return nextMessage()
    },
    async stop() {
      if (child.connected) child.disconnect()
      await exited
    }
  }
}

/** Several instances of `module` on one table of accounts, used as one server is. Effects are counted in that table. */
export async function startOnAccounts(module, { instances, users, ...options }) {
  const accounts = await createAccounts(options.databaseUrl, users)
  const servers = []
  while (servers.length < instances) servers.push(await startServer(module, options))
  return {
    origin: servers.map(({ origin }) => origin),
    async usage() {
      const all = await Promise.all(servers.map((server) => server.usage()))
      return {
        effects: await accounts.effects(),
        cpuMicroseconds: all.reduce((sum, { cpuMicroseconds }) => sum + cpuMicroseconds, 0)
      }
    },
    stop: () => Promise.all([accounts.close(), ...servers.map((server) => server.stop())])
  }
}
