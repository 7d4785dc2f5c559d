// The thread of a TCP proxy that holds whatever a client sends for `ms`, and passes the answers straight back.
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { parentPort, workerData } from 'node:worker_threads'

const { host, port, ms } = workerData
/** Short, because bytes that arrive during a nap are noticed only after it. */
const NAP_MS = 0.05
/** A nap overruns by about this much, so the last stretch is spent awake. */
const OVERRUN_MS = 0.1
const neverWoken = new Int32Array(new SharedArrayBuffer(4))
/** `{ due, deliver }`, the earliest first. */
const held = []

/** Timers count in whole milliseconds, which is too coarse here. So this naps, and reads the sockets in between. */
function deliverWhenDue() {
  while (held[0]?.due <= performance.now()) held.shift().deliver()
  if (held.length === 0) return
  if (held[0].due - performance.now() > NAP_MS + OVERRUN_MS) Atomics.wait(neverWoken, 0, 0, NAP_MS)
  setImmediate(deliverWhenDue)
}

function hold(deliver) {
  if (held.push({ due: performance.now() + ms, deliver }) === 1) setImmediate(deliverWhenDue)
}

const server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
  const target = connect({ host, port, noDelay: true })
  client.on('data', (bytes) => hold(() => target.write(bytes)))
  client.on('end', () => hold(() => target.end()))
  client.on('error', () => target.destroy())
  target.on('error', () => client.destroy())
  target.pipe(client)
})
await once(server.listen(0, '127.0.0.1'), 'listening')
parentPort.postMessage(server.address().port)
