import { once } from 'node:events'
import { join, resolve } from 'node:path'
import { Duplex } from 'node:stream'
import { Worker } from 'node:worker_threads'
import { pgSchema } from 'drizzle-orm/pg-core'
import { drizzle } from 'drizzle-orm/postgres-js'
import postgres from 'postgres'
import { CLIENT_DEFAULTS, type Database } from '../database.js'
import { defineTables } from '../schema/index.js'
import { lockDirectory } from './lock.js'

const TERMINATE = 'X'.charCodeAt(0)

/** A socket to the worker, so that one driver serves both databases. PGlite takes only whole protocol messages. */
function socketTo(worker: Worker): Duplex {
  let unsent: Buffer = Buffer.alloc(0)
  // Every message but the first begins with a type byte.
  let typeBytes = 0
  const receive = (data: Uint8Array): boolean => socket.push(Buffer.from(data.buffer, data.byteOffset, data.length))
  const socket: Duplex = new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      unsent = Buffer.concat([unsent, chunk])
      let end = 0
      while (end + typeBytes + 4 <= unsent.length && unsent[end] !== TERMINATE) {
        const next = end + typeBytes + unsent.readInt32BE(end + typeBytes)
        if (next > unsent.length) break
        end = next
        typeBytes = 1
      }
      if (end > 0) worker.postMessage(new Uint8Array(unsent.subarray(0, end)))
      unsent = unsent.subarray(end)
      done()
    },
    final(done) {
      socket.push(null)
      done()
    }
  })
  worker.on('message', receive).once('error', (error) => socket.destroy(error))
  return socket.once('close', () => worker.off('message', receive))
}

export async function openEmbedded(name: string, dataDir: string): Promise<Database> {
  const unlock = lockDirectory(dataDir)
  const workerData = join(resolve(dataDir), 'postgres')
  const worker = new Worker(new URL('worker.js', import.meta.url), { workerData, execArgv: [] })
  const exited = new Promise((done) => worker.once('exit', done)).then(unlock)
  await once(worker, 'message')
  const client = postgres({
    ...CLIENT_DEFAULTS,
    // Spelled out, so that the host's PG* variables do not apply.
    host: 'embedded',
    username: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    max_lifetime: null,
    idle_timeout: 0,
    socket: () => socketTo(worker)
  })
  const orm = drizzle(client)
  return {
    orm,
    hot: orm,
    tables: defineTables(pgSchema(name)),
    name,
    embedded: true,
    // No other process can open it, so none can migrate it.
    guardSchema() {},
    // Its one connection crosses no network.
    reconnect() {},
    async close() {
      await client.end({ timeout: 5 })
      worker.postMessage('close')
      await exited
    }
  }
}
