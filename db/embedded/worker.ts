// PGlite runs in this thread because its queries are synchronous and would block the host's event loop.
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'

const port = parentPort as MessagePort
const folder = workerData as string

// The marker outlives an interrupted first start, whose half-made database holds nothing and is made again.
const unfinished = `${folder}.unfinished`
if (existsSync(unfinished)) rmSync(folder, { recursive: true, force: true })
if (!existsSync(folder)) writeFileSync(unfinished, '')
const database = await PGlite.create(folder)
rmSync(unfinished, { force: true })

async function handle(messages: Uint8Array | 'close'): Promise<void> {
  if (messages === 'close') {
    await database.close()
    return port.close()
  }
  const reply: Uint8Array[] = []
  await database.execProtocolRawStream(messages, { onRawData: (data) => reply.push(data.slice()) })
  if (reply.length > 0) port.postMessage(Buffer.concat(reply))
}

let queue = Promise.resolve()
port.on('message', (messages: Uint8Array | 'close') => {
  queue = queue.then(() => handle(messages))
})
port.postMessage('ready')
