import { randomBytes } from 'node:crypto'
import postgres from 'postgres'
import { startPostgres } from '../../support/postgres.js'
import { cpuOf } from './process-cpu.js'

const SETTINGS = {
  fsync: 'on',
  synchronous_commit: 'on',
  shared_buffers: '1GB',
  max_connections: 400,
  // A checkpoint in mid-run would land on one contender only.
  max_wal_size: '8GB',
  checkpoint_timeout: '30min'
}

/** The server at BENCH_DATABASE_URL, whose role must be able to create databases, or else a throw-away one. */
export async function openCluster() {
  const own = process.env.BENCH_DATABASE_URL ? undefined : await startPostgres({ settings: SETTINGS })
  const url = own?.url ?? process.env.BENCH_DATABASE_URL
  const sql = postgres(url, { max: 1 })
  const created = []
  return {
    url,

    /** Resolves to the URL of a new, empty database, which `close` drops. */
    async createDatabase() {
      const name = `bench_${randomBytes(6).toString('hex')}`
      await sql`create database ${sql(name)}`
      created.push(name)
      return Object.assign(new URL(url), { pathname: name }).href
    },

    /**
     * Running totals of transactions that wrote, and of WAL, over the whole server. They come from the transaction
     * counter and the WAL position, because the pg_stat views lag by up to ten seconds: longer than a round.
     */
    async written() {
      const [row] = await sql`
        select pg_snapshot_xmax(pg_current_snapshot())::text as commits,
               (pg_current_wal_insert_lsn() - '0/0')::text as wal`
      return { commits: Number(row.commits), walBytes: Number(row.wal) }
    },

    /**
     * The CPU used so far by the connections to one database, and by the processes that all databases share, such as
     * the WAL writer. Autovacuum is left out, because one pass would land on a single round.
     */
    async cpu(databaseUrl) {
      const processes = await sql`
        select pid from pg_stat_activity
        where (datname = ${new URL(databaseUrl).pathname.slice(1)} or datname is null) and backend_type !~ '^autovacuum'`
      return cpuOf(processes.map(({ pid }) => pid))
    },

    async describe() {
      const names = ['server_version', 'fsync', 'synchronous_commit', 'shared_buffers', 'max_wal_size']
      const values = await Promise.all(names.map((name) => sql`select current_setting(${name}) as value`))
      return names.map((name, i) => `${name} ${values[i][0].value}`).join(', ')
    },

    async close() {
      if (!own) for (const name of created) await sql`drop database ${sql(name)} with (force)`
      await sql.end()
      await own?.stop()
    }
  }
}
