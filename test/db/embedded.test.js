import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { startApp } from '../support/app.js'
import { freshEmbedded } from '../support/database.js'

t.test('one process at a time holds the embedded database, and a killed one lets go without loss', async (t) => {
  const { options, drop } = await freshEmbedded()
  t.teardown(drop)
  const storage = { dataDir: options.dataDir }
  const program = `
    import Fastify from 'fastify'
    import toolgate from 'fastify-toolgate'
    const app = await Fastify({ pluginTimeout: 0 }).register(toolgate, { tools: [], auth: { resolve() {} }, dataDir: process.argv[1] })
    console.log((await app.toolgate.openSession({ userId: 'kim' })).id)`
  const holder = spawn(process.execPath, ['--input-type=module', '-e', program, options.dataDir], {
    stdio: ['ignore', 'pipe', 'inherit']
  })
  t.teardown(() => holder.kill())
  const sessionId = String(await once(holder.stdout, 'data')).trim()
  await t.rejects(startApp(t, { storage }), new RegExp(`in use by process ${holder.pid}`))
  t.equal(statSync(join(options.dataDir, 'secret')).mode & 0o077, 0, 'its own secret is private')

  holder.kill('SIGKILL')
  await once(holder, 'exit')
  const { app } = await startApp(t, { storage: options })
  t.equal((await app.toolgate.session(sessionId, { userId: 'kim' })).id, sessionId)
  await t.rejects(startApp(t, { storage }), new RegExp(`in use by process ${process.pid}`))
})
