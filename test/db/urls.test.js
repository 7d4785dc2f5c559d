// Database URLs as other clients and hosting services write them.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { pgbouncer, startPooler } from '../races/support/pgbouncer.js'
import { startApp } from '../support/app.js'
import { freshDatabase, needsServer, SECRET } from '../support/database.js'
import { freePort, startPostgres } from '../support/postgres.js'
import { createStore } from '../support/store.js'

const store = createStore()
const start = (t, database) => startApp(t, { tools: store.tools, storage: { database, secret: SECRET } })

/** Starts, and has several users write at once. */
async function works(t, database) {
  const world = await start(t, database)
  const write = async (user) => (await user.chat()).call('setNote', { id: store.addOrder(user).id, note: 'x' })
  const answers = await Promise.all(Array.from({ length: 8 }, () => write(world.user())))
  t.match(answers, Array(8).fill({ body: { status: 'succeeded' } }))
  return world
}

async function refuses(t, database, message) {
  const error = await start(t, database).catch((thrown) => thrown)
  t.match(error.message, message)
  t.notMatch(error.stack, /hunter2/)
}

t.jobs = 2

t.test('a server without TLS', needsServer, async (t) => {
  const { options, drop } = await freshDatabase()
  t.teardown(drop)
  const url = options.database
  const changed = (parts) => Object.assign(new URL(url), parts).href

  for (const query of [
    'schema=public&pool_timeout=20&socket_timeout=3&statement_cache_size=0&pgbouncer=false',
    'uselibpqcompat=true&sslmode=prefer',
    'ssl=0&keepalives=1&keepalives_idle=30&client_encoding=LATIN1&options=-c%20work_mem%3D8MB',
    'gssencmode=disable&sslsni=1&passfile=/nowhere/.pgpass&load_balance_hosts=random&target_session_attrs=any',
    'gssencmode=prefer&krbsrvname=postgres&gsslib=gssapi&gssdelegation=0&sslcompression=0&sslcertmode=allow&service='
  ])
    await t.test(query, (t) => works(t, `${url}?${query}`))

  await t.test('connection_limit', async (t) => {
    const { gate, query } = await works(t, `${url}?connection_limit=1`)
    await Promise.all([gate.db.orm, gate.db.hot].flatMap((orm) => [1, 2, 3, 4].map(() => orm.execute('select 1'))))
    const open = await query(`select from pg_stat_activity where datname = current_database() and usename is not null`)
    t.ok(open.length <= 4)
  })

  await t.test('hostaddr', async (t) => {
    const { hostname, username, password, port, pathname } = new URL(url)
    await works(t, `${changed({ hostname: '127.0.0.2' })}?hostaddr=${hostname}`)
    await works(t, `postgres://${username}:${password}@${pathname}?hostaddr=${hostname}&port=${port || 5432}`)
  })

  await t.test('a direct connection prepares its statements', async (t) => {
    const { gate } = await works(t, url)
    const prepared = await gate.db.hot.execute('select statement from pg_prepared_statements')
    t.match(prepared.map(({ statement }) => statement).join(), /(load_rows|commit_rows|pending_work)\(/)
  })

  for (const query of ['', 'pgbouncer=true', 'supa=base-pooler.x']) {
    await t.test(`${query || 'a plain URL'} behind a pooler`, { skip: !pgbouncer && 'needs PgBouncer' }, async (t) => {
      await works(t, `${await startPooler(t, url)}?${query}`)
    })
  }

  await t.test('each refusal names its cause', async (t) => {
    await refuses(t, `${url}?sslmode=require`, /does not support SSL.*sslmode/)
    await refuses(t, `${url}?shcema=public`, /"shcema".*Remove that parameter/)
    await refuses(t, `${url}?connect_timeout=soon`, /`connect_timeout` must be a number/)
    await refuses(t, `${url}?sslidentity=me.p12&sslpassword=hunter2`, /database\.ssl/)
    await refuses(t, `${url}?gssencmode=require`, /`gssencmode` cannot be honoured.*sslmode=verify-full/)
    await refuses(t, `${url}?requirepeer=postgres`, /`requirepeer` cannot be honoured/)
    await refuses(t, `${url}?sslcrldir=revoked`, /`sslcrldir` cannot be honoured.*`sslcrl`/)
    await refuses(t, `${url}?service=shop`, /`service` cannot be honoured/)
    await refuses(t, `${url}?requiressl=1`, /does not support SSL/)
    await refuses(t, `${url}?hostaddr=127.0.0.1,127.0.0.1`, /one address for each host/)
    await refuses(t, `${changed({ port: await freePort() })}?hostaddr=127.0.0.1`, /ECONNREFUSED/)
    await refuses(t, `${url}?sslrootcert=missing.pem`, /no such file.*missing\.pem'$/)
    await refuses(t, changed({ pathname: 'nowhere' }), /database "nowhere" does not exist$/)
    await refuses(t, changed({ port: await freePort(), password: 'hunter2' }), /ECONNREFUSED.*server is running/)
  })
})

t.test('a server that takes a while to wake', needsServer, async (t) => {
  const { options, drop } = await freshDatabase()
  t.teardown(drop)
  const { port, hostname } = new URL(options.database)
  async function asleep(t, ms) {
    let awake
    const server = createServer((client) => {
      client.on('error', () => {})
      awake ??= sleep(ms)
      void awake.then(() => pipeline(client, connect(Number(port || 5432), hostname), client, () => {}))
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    t.teardown(() => void server.close())
    return Object.assign(new URL(options.database), { hostname: '127.0.0.1', port: server.address().port }).href
  }
  t.jobs = 2
  t.test('is waited for', async (t) => works(t, `${await asleep(t, 6000)}?connect_timeout=30`))
  t.test('for as long as the URL says', async (t) =>
    refuses(t, `${await asleep(t, 4000)}?connect_timeout=1`, /CONNECT_TIMEOUT.*`connect_timeout`/)
  )
})

t.test('a server that takes only TLS', needsServer, async (t) => {
  const cluster = await startPostgres({ tlsOnly: true, settings: { ssl_max_protocol_version: 'TLSv1.2' } })
  t.teardown(cluster.stop)
  const { url, certificate } = cluster
  for (const query of [
    '',
    'sslmode=no-verify',
    'ssl=no-verify',
    'sslmode=require&sslsni=0&ssl_min_protocol_version=TLSv1.2',
    'sslmode=require&uselibpqcompat=true',
    `sslmode=verify-full&sslrootcert=${certificate}`,
    `sslaccept=strict&sslcert=${certificate}`
  ])
    await t.test(query.replace(certificate, 'file') || 'no sslmode', (t) => works(t, `${url}?${query}`))
  await t.test('`ssl` wins', (t) => works(t, { url: `${url}?sslmode=disable`, ssl: { ca: readFileSync(certificate) } }))

  await t.test('a check that was asked for is made', async (t) => {
    for (const query of ['sslmode=verify-full', 'sslmode=verify-ca', 'sslaccept=strict', 'ssl=true', 'ssl=1'])
      await refuses(t, `${url}?${query}`, /self.signed certificate.*sslrootcert/)
    await refuses(t, `${url}?sslmode=disable`, /no encryption.*sslmode/)
    await refuses(t, `${url}?sslmode=require&ssl_min_protocol_version=TLSv1.3`, /protocol version/)
    const byAddress = `${url.replace('127.0.0.1', 'localhost')}?hostaddr=127.0.0.1`
    await refuses(t, `${byAddress}&sslmode=verify-full&sslrootcert=${certificate}`, /does not match.*localhost/)
  })

  await t.test('sslcrl', async (t) => {
    const config = '[ca]\ndefault_ca=it\n[it]\ndatabase=index\ndefault_md=sha256'
    const cwd = t.testdir({ index: '', config, 'root.crt': readFileSync(certificate) })
    const key = join(dirname(certificate), 'server.key')
    const openssl = (...args) => execFileSync('openssl', args, { cwd, stdio: 'pipe' })
    // Newer OpenSSL looks for no revocation of a self-signed certificate, so the server gets one that was issued.
    const names = ['-subj', '/CN=issued', '-addext', 'subjectAltName=IP:127.0.0.1']
    openssl('req', '-new', '-key', key, '-CA', 'root.crt', '-CAkey', key, ...names, '-out', certificate)
    await (await start(t, url)).query('select pg_reload_conf(), pg_sleep(0.1)')
    const authority = (...args) => openssl('ca', '-config', 'config', '-cert', 'root.crt', '-keyfile', key, ...args)
    const withList = (name) => {
      authority('-gencrl', '-crldays', '1', '-out', name)
      return `${url}?sslmode=verify-full&sslrootcert=${join(cwd, 'root.crt')}&sslcrl=${join(cwd, name)}`
    }
    await works(t, withList('empty.pem'))
    authority('-revoke', certificate)
    await refuses(t, withList('revoked.pem'), /certificate revoked/)
  })

  await t.test('passfile', async (t) => {
    const { query } = await start(t, url)
    await query(`create role app login superuser password 'hunter2'`)
    const rules = join(dirname(certificate), 'pg_hba.conf')
    writeFileSync(rules, `hostssl all app 127.0.0.1/32 scram-sha-256\n${readFileSync(rules)}`)
    await query('select pg_reload_conf(), pg_sleep(0.1)')
    const passfile = join(t.testdir(), 'pgpass')
    writeFileSync(passfile, '127.0.0.1:*:*:app:hunter2\n', { mode: 0o600 })
    const asApp = url.replace('postgres@', 'app@')
    await refuses(t, asApp, /password authentication failed/)
    await works(t, `${asApp}?passfile=${passfile}`)
  })
})
