/** The shop has answered that what was asked for is gone, or is not this visitor's. Asking again will not help. */
export class Gone extends Error {}

/** Calls the shop's own backend, with the login cookie. */
export async function api<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await fetch(path, {
    method,
    ...(body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
  }).catch(() => {
    throw new Error('The shop is not answering. Is it still running?')
  })
  const answer = await response.json()
  if (!response.ok) throw new ([401, 403, 404].includes(response.status) ? Gone : Error)(answer.message)
  return answer
}

/** How long the page waits before it asks again for something that it cannot do without. */
export const RETRY_MS = 2000
