// PGlite runs in this thread because its queries are synchronous and would block the host's event loop.
import { existsSync, renameSync, rmSync } from 'node:fs'
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'

const port = parentPort as MessagePort
const folder = workerData as string

// Built aside and then renamed, so that an interrupted first start leaves no half-made database.
if (!existsSync(folder)) {
  const unfinished = `${folder}.new`
  rmSync(unfinished, { recursive: true, force: true })
  await (await PGlite.create(unfinished)).close()
  renameSync(unfinished, folder)
}
const database = await PGlite.create(folder)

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
