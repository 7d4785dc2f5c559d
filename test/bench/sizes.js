// What an audit row, an action and an idempotency key take on disk, with their indexes, after a vacuum.
// Usage: node test/bench/sizes.js [--flows 20000]
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import postgres from 'postgres'
import { openCluster } from './lib/cluster.js'
import { FLOWS } from './lib/flows.js'
import { number, table } from './lib/format.js'
import { closedLoop } from './lib/load.js'
import { startServer } from './lib/server.js'
import { inTurn, signIn } from './lib/users.js'

const { values } = parseArgs({ options: { flows: { type: 'string', default: '20000' } } })
const flows = Number(values.flows)
const USERS = 2000
/** A write leaves dead versions of its action, whose room later rows reuse once a vacuum has passed. */
const VACUUMS = 20
const SEALING_SECONDS = 60
/** The table whose rows are counted comes first. */
const RECORDS = { 'Audit row': ['audit', 'audit_seals'], Action: ['actions'], 'Idempotency key': ['idempotency_keys'] }

/** Rows and bytes of each of RECORDS. */
async function stored(sql) {
  const totals = {}
  for (const [record, tables] of Object.entries(RECORDS)) {
    const [total] = await sql`
      select (select count(*) from ${sql(tables[0])})::float8 as rows, sum(pg_total_relation_size(oid))::float8 as bytes
      from pg_class
      where oid = any(${tables}::text[]::regclass[]) or pg_partition_root(oid) = any(${tables}::text[]::regclass[])`
    totals[record] = total
  }
  return totals
}

async function awaitSeals(sql) {
  for (let second = 0; second < SEALING_SECONDS; second++) {
    const [{ sealed }] = await sql`select (select max(seq) from audit) <= max(through) as sealed from audit_seals`
    if (sealed) return
    await sleep(1000)
  }
  throw new Error(`The audit was not sealed within ${SEALING_SECONDS} s`)
}

/** The rows of the table for one flow, measured in a database of its own. */
async function measureSizes(cluster, { label, run }) {
  const databaseUrl = await cluster.createDatabase()
  const server = await startServer(new URL('contenders/toolgate.js', import.meta.url), { databaseUrl })
  const sql = postgres(databaseUrl, { max: 1, connection: { search_path: 'toolgate' } })
  try {
    const flow = inTurn(await signIn(server.origin, USERS), run)
    await awaitSeals(sql)
    await sql`vacuum full`
    const before = await stored(sql)
    for (let pass = 0; pass < VACUUMS; pass++) {
      await closedLoop({ origin: server.origin, connections: 64, count: Math.ceil(flows / VACUUMS), flow })
      await sql`vacuum`
    }
    await awaitSeals(sql)
    const vacuumed = await stored(sql)
    await sql`vacuum full`
    const packed = await stored(sql)
    return Object.entries(before).flatMap(([record, { rows, bytes }]) => {
      const added = packed[record].rows - rows
      const each = (totals) => number((totals[record].bytes - bytes) / added)
      return added ? [[`${label}: ${record.toLowerCase()}`, number(added), each(vacuumed), each(packed)]] : []
    })
  } finally {
    await sql.end()
    await server.stop()
  }
}

const cluster = await openCluster()
try {
  const rows = []
  for (const flow of Object.values(FLOWS)) rows.push(...(await measureSizes(cluster, flow)))
  console.log(`${table(['', 'rows', 'bytes each, vacuumed', 'after VACUUM FULL'], rows)}

- Method: ${number(flows)} flows of ${number(USERS)} users, with ${VACUUMS} plain vacuums along the way, as autovacuum would make. Sizes include indexes, and an audit row's share of the seals.
- PostgreSQL: ${await cluster.describe()}.`)
} finally {
  await cluster.close()
}
