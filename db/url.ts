// A URL that was written for libpq, node-postgres or Prisma, in the terms of our driver.
import { readFileSync } from 'node:fs'
import { connect } from 'node:net'
import type { ConnectionOptions } from 'node:tls'
import postgres from 'postgres'
import type { ServerLocation } from './location.js'

export type ClientOptions = postgres.Options<Record<string, never>>

/** The driver does not know these. It would send them to the server as settings, and the server would refuse. */
const OF_OTHER_CLIENTS = `schema connection_limit pool_timeout socket_timeout statement_cache_size pgbouncer
  max_connection_lifetime max_idle_connection_lifetime sslaccept sslidentity supa workaround uselibpqcompat ssl
  encoding client_encoding fallback_application_name tcp_user_timeout
  keepalives keepalives_idle keepalives_interval keepalives_count
  hostaddr passfile service servicefile replication load_balance_hosts min_protocol_version max_protocol_version
  requiressl sslpassword sslcertmode sslcompression sslcrl sslcrldir sslsni sslkeylogfile
  ssl_min_protocol_version ssl_max_protocol_version requirepeer gssencmode gsslib gssdelegation krbsrvname
  scram_client_key scram_server_key oauth_issuer oauth_client_id oauth_client_secret oauth_scope`.split(/\s+/)

/** To ignore these values would weaken the connection, or lead to another database than the one that was meant. */
const UNSUPPORTED: [name: string, values: RegExp, remedy: string][] = [
  ['gssencmode', /^require$/, 'GSSAPI encryption is not available. Use `sslmode=verify-full`'],
  [
    'requirepeer',
    /./,
    'the owner of a socket cannot be checked. Keep the socket in a folder that only the server may write to'
  ],
  ['sslcrldir', /./, 'put the revocation lists in one file, and name that with `sslcrl`'],
  ['service', /./, 'service files are not read. Put the service’s settings in the URL'],
  ['sslidentity', /./, 'set `database.ssl: { pfx, passphrase }`']
]

/** As in `postgres:///shop` and `postgres://app@:5432/shop`. */
const WITHOUT_HOST = /^\w+:\/\/([^/]*@)?(:\d+)?(\/|$)/

/** node-postgres's words. */
const SSL_MODES: Record<string, string> = { 'no-verify': 'require', 0: 'disable', 1: 'verify-full' }

function translateTlsMode(query: URLSearchParams): void {
  // For Prisma, this names the authority. A client's certificate comes with a key.
  const authority = query.has('sslkey') ? null : query.get('sslcert')
  const isStrict = query.get('sslaccept') === 'strict'
  if (authority) query.delete('sslcert')
  if (authority && isStrict) query.set('sslrootcert', authority)
  const usual = authority || query.has('sslrootcert') || query.has('sslkey') ? 'require' : 'prefer'
  const inUrl = query.get('sslmode') || query.get('ssl') || (query.get('requiressl') === '1' && 'require')
  const mode = inUrl || process.env.PGSSLMODE || process.env.PGSSL || usual
  if (mode === 'no-verify') query.delete('sslrootcert')
  if (query.get('sslcertmode') === 'disable') for (const name of ['sslcert', 'sslkey']) query.delete(name)
  query.set('sslmode', isStrict && mode !== 'disable' ? 'verify-full' : (SSL_MODES[mode] ?? mode))
}

/** Adds libpq's further TLS parameters to what the driver has made of the mode. */
function withTlsDetails(ssl: postgres.ParsedOptions['ssl'], query: URLSearchParams): postgres.ParsedOptions['ssl'] {
  // The driver takes no details for optional TLS, which promises nothing anyway.
  if (!ssl || ssl === 'prefer' || ssl === 'allow') return ssl
  const [crl, passphrase, minVersion, maxVersion] = [
    'sslcrl',
    'sslpassword',
    'ssl_min_protocol_version',
    'ssl_max_protocol_version'
  ].map((name) => query.get(name))
  return {
    ...(crl && { crl: readFileSync(crl) }),
    ...(passphrase && { passphrase }),
    ...(minVersion && { minVersion }),
    ...(maxVersion && { maxVersion }),
    ...(query.get('sslsni') === '0' && { servername: '' }),
    ...(ssl === 'require' && { rejectUnauthorized: false }),
    ...(typeof ssl === 'object' && ssl)
  } as ConnectionOptions
}

/** Connects to each host's address. Its name still counts for the certificate and the password file. */
function socketsTo(addresses: string[], { host: hosts, port: ports }: postgres.ParsedOptions): ClientOptions['socket'] {
  const addressOf = new Map(hosts.map((host, index) => [`${host}:${ports[index]}`, addresses[index]]))
  if (addressOf.size !== addresses.length || hosts.length !== addresses.length)
    throw new Error('`hostaddr` must give one address for each host, and no host may be named twice')
  return (_options, host, port) => connect({ host: addressOf.get(`${host}:${port}`) || host, port, noDelay: true })
}

interface Connecting {
  /** Makes a client, which connects once it is used. */
  open: (options: ClientOptions) => postgres.Sql
  connections: number
  /** Undefined if neither the URL nor the options say. */
  pooler: boolean | undefined
  connectSeconds: number
}

/** What `location` sets outright wins over its URL. */
export function readLocation(location: ServerLocation): Connecting {
  const [address = '', ...rest] = location.url.split('?')
  const query = new URLSearchParams(rest.join('?'))
  for (const [name, values, remedy] of UNSUPPORTED) {
    if (values.test(query.get(name) ?? '')) throw new Error(`the URL’s \`${name}\` cannot be honoured: ${remedy}`)
  }
  const limit = Number(query.get('connection_limit')) || 10
  const {
    connections = Math.max(4, Math.min(limit, 10)),
    pooler = query.get('pgbouncer') === 'true' || query.has('supa') || undefined,
    ssl
  } = location
  const connectSeconds = Number(query.get('connect_timeout') || process.env.PGCONNECT_TIMEOUT || 5)
  if (!(connectSeconds >= 0)) throw new Error('`connect_timeout` must be a number of seconds')
  if (!ssl) translateTlsMode(query)
  const [hostaddr, passfile] = [query.get('hostaddr'), query.get('passfile')]
  if (hostaddr && WITHOUT_HOST.test(address) && !query.has('host')) query.set('host', hostaddr)
  const forDriver = new URLSearchParams([...query].filter(([name]) => !OF_OTHER_CLIENTS.includes(name)))

  function open(options: ClientOptions): postgres.Sql {
    const sql = postgres(`${address}?${forDriver}`, {
      ...options,
      ...(ssl && { ssl }),
      connect_timeout: connectSeconds
    })
    // These build on the driver's reading of the URL, so they come after it.
    Object.assign(sql.options, {
      ssl: withTlsDetails(sql.options.ssl, query),
      ...(hostaddr && { socket: socketsTo(hostaddr.split(','), sql.options) }),
      ...(passfile && { passfile })
    })
    return sql
  }
  return { open, connections, pooler, connectSeconds }
}
