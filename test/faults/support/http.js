import { Agent, request } from 'node:http'
import { text } from 'node:stream/consumers'

// Idle sockets close here before the server closes them, so that none is reused just as it goes.
const agent = new Agent({ keepAlive: true, timeout: 3000 })

/** One JSON exchange. It costs a fraction of `fetch`, which matters when five processes share a small machine. */
export function exchange(url, { method = 'GET', headers, payload, signal } = {}) {
  return new Promise((resolve, reject) => {
    const type = payload && { 'content-type': 'application/json' }
    request(url, { method, agent, signal, headers: { ...type, ...headers } }, (response) =>
      text(response)
        .then((body) => ({ status: response.statusCode, headers: response.headers, body: body && JSON.parse(body) }))
        .then(resolve, reject)
    )
      .on('error', reject)
      .end(payload && JSON.stringify(payload))
  })
}
