import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'

export const REVISIONS = ['2026-07-28', '2025-11-25']

/** The official client on one revision, closed when `t` ends. With `onElicit`, it declares `elicitation`. */
export async function connect(t, address, token, revision, { onElicit, elicitation = { url: {} } } = {}) {
  const client = new Client(
    { name: 'test', version: '1' },
    {
      versionNegotiation: { mode: revision === REVISIONS[0] ? { pin: revision } : 'legacy' },
      capabilities: onElicit ? { elicitation } : {}
    }
  )
  if (onElicit) client.setRequestHandler('elicitation/create', ({ params }) => onElicit(params))
  const authProvider = { token: async () => token }
  await client.connect(new StreamableHTTPClientTransport(new URL(`${address}/ai/mcp`), { authProvider }))
  t.teardown(() => client.close())
  return client
}
