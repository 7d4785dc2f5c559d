import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { eventually } from '../support/app.js'

t.setTimeout(120_000)

t.test('`npm start` needs no settings, listens on loopback and prints a login that works', async (t) => {
  const server = fileURLToPath(new URL('../../dist/examples/shop/server.js', import.meta.url))
  const child = spawn(process.execPath, [server], {
    cwd: t.testdir(),
    env: { PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit']
  })
  t.teardown(() => child.kill())
  let printed = ''
  child.stdout.setEncoding('utf8').on('data', (text) => (printed += text))
  const [token] = await eventually(() => printed.match(/eyJ\S+(?=\s)/), 90_000)

  const links = printed.match(/http:\S+/g)
  t.equal(links.length, 3)
  for (const link of links) {
    t.equal(new URL(link).hostname, '127.0.0.1')
    t.equal((await fetch(link)).status, 200, new URL(link).pathname)
  }
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  t.equal((await fetch(`${links[0]}/ai/sessions`, { method: 'POST', headers, body: '{}' })).status, 201)

  child.kill('SIGTERM')
  t.same(await once(child, 'exit'), [0, null])
})
