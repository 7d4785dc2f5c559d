// A payment provider that keeps its own books and knows nothing of the gate.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** An account's name lists its owners: `ann+bob:1`. */
export const accountOf = (owners, number = 1) => `${owners.map(({ userId }) => userId).join('+')}:${number}`

/**
 * `onEntry(entry, book)` decides how a payment or a reversal goes: it calls `book()` or not, and resolves to
 * `[status, body]`, or to nothing to drop the connection. `onLookup(account)` may delay the reading of an account.
 */
export async function startPayments({ onEntry = (_entry, book) => book(), onLookup = async () => {} } = {}) {
  const entries = []
  const byKey = new Map()
  const events = []

  function receive(entry) {
    const booksOnArrival = entries.length
    return onEntry(entry, () => {
      // Only where it was promised is a repeated key recognized. Otherwise money moves again.
      if (!(entry.idempotent && byKey.has(entry.key))) {
        entries.push({ ...entry, booksOnArrival, receipt: entries.length })
        byKey.set(entry.key, entries.at(-1))
      }
      return [200, { receipt: byKey.get(entry.key).receipt }]
    })
  }

  const routes = {
    'POST entries': async (_id, request) => receive(await json(request)),
    'GET entries': (key) => (byKey.has(key) ? [200, { receipt: byKey.get(key).receipt }] : [404, {}]),
    'GET accounts': async (account) => {
      await onLookup(account)
      return [200, { owners: account.split(':')[0].split('+') }]
    },
    'POST events': async (_id, request) => [200, events.push(await json(request))],
    'GET books': () => [200, { entries, events }]
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const [, resource, id] = request.url.split('/')
    // A caller that is killed in the middle of its request leaves half a body.
    const answer = await Promise.resolve(routes[`${request.method} ${resource}`](id, request)).catch(() => {})
    if (answer) response.writeHead(answer[0]).end(JSON.stringify(answer[1]))
    else response.destroy()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    entries,
    events,
    close: () => server.close().closeAllConnections()
  }
}
