// Runs a command with TEST_DATABASE_URL set to a throw-away PostgreSQL server.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { startPostgres } from './support/postgres.js'

const [command, ...args] = process.argv.slice(2)
const server = await startPostgres({ settings: { max_connections: 300 } })
const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, TEST_DATABASE_URL: server.url } })
const [code] = await once(child, 'exit')
await server.stop()
process.exitCode = code ?? 1
