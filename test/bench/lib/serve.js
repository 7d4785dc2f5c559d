// The process of one server. Its module's default export is `(databaseUrl, options) => a Fastify app`.
import { effects } from './accounts.js'

const [module, options] = process.argv.slice(2)
const { default: build } = await import(module)
const app = await build(process.env.DATABASE_URL, JSON.parse(options))
const origin = await app.listen({ host: '127.0.0.1', port: 0, backlog: 4096 })

process.on('message', () => {
  const { user, system } = process.cpuUsage()
  process.send({ effects, cpuMicroseconds: user + system, ...process.memoryUsage() })
})
// Also when the parent is killed, so that no server is left behind.
process.on('disconnect', () => process.exit())
process.send({ origin })
