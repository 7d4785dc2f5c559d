import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { freePort } from '../../support/postgres.js'

export const pgbouncer = [...process.env.PATH.split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find(existsSync)

/** A pooler in transaction mode in front of the database at `url`, until `t` ends. Resolves to its own URL. */
export async function startPooler(t, url) {
  const { hostname, port, username, password, pathname } = new URL(url)
  const name = pathname.slice(1)
  const listenPort = await freePort()
  const dir = mkdtempSync(join(tmpdir(), 'toolgate-pooler-'))
  chmodSync(dir, 0o755)
  const login = `user=${decodeURIComponent(username)} ${password && `password=${decodeURIComponent(password)}`}`
  // Far fewer server connections than clients, so that consecutive statements land on different ones.
  const config = `[databases]
${name} = host=${hostname} port=${port || 5432} ${login}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${listenPort}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
log_connections = 0
log_disconnections = 0
`
  writeFileSync(join(dir, 'pgbouncer.ini'), config)
  // It refuses to run as root.
  const account = process.getuid() === 0 ? ['-u', 'nobody'] : []
  const child = spawn(pgbouncer, [...account, join(dir, 'pgbouncer.ini')], { stdio: ['ignore', 'ignore', 'pipe'] })
  const exited = once(child, 'exit')
  t.teardown(async () => {
    child.kill('SIGKILL')
    await exited
    rmSync(dir, { recursive: true })
  })
  let log = ''
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (text) => (log += text).includes('process up') && resolve())
    void exited.then(() => reject(new Error(`PgBouncer did not start:\n${log}`)))
  })
  return `postgres://${username}@127.0.0.1:${listenPort}/${name}`
}
