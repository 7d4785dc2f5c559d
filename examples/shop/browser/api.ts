/** Calls the shop's own backend, with the login cookie. */
export async function api<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await fetch(path, {
    method,
    ...(body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
  }).catch(() => {
    throw new Error('The shop is not answering. Is it still running?')
  })
  const answer = await response.json()
  if (!response.ok) throw new Error(answer.message)
  return answer
}
