import type * as actions from '../../../contract/actions.js'
import type * as audit from '../../../contract/audit.js'
import type * as dialog from '../../../contract/dialog.js'
import type { Answer, Endpoint, Part } from '../../../contract/endpoint.js'
import type * as handoffs from '../../../contract/handoffs.js'
import type * as operations from '../../../contract/operations.js'
import type * as privacy from '../../../contract/privacy.js'
import type { Problem } from '../../../contract/problem.js'
import type * as replies from '../../../contract/replies.js'
import type * as statistics from '../../../contract/statistics.js'
import { TOKEN_KEY } from '../../browser/login.js'
import { pageHeaders } from '../../browser/page-headers.js'

type Contract = typeof actions &
  typeof audit &
  typeof dialog &
  typeof handoffs &
  typeof operations &
  typeof privacy &
  typeof replies &
  typeof statistics
/** The contract by `METHOD /path`, so that the compiler checks every request that the console makes. */
type Routes = { [E in Extract<Contract[keyof Contract], Endpoint> as `${E['method']} ${E['path']}`]: E }
export type Reply<R extends keyof Routes> = Answer<Routes[R]>

interface Request<R extends keyof Routes> {
  id?: string
  /** Any text is let through, as it comes from the address bar; the server names what is wrong with it. */
  query?: { [K in keyof Part<Routes[R], 'query'>]?: string | number }
  body?: Part<Routes[R], 'body'>
}

export const SIGNED_OUT = 'toolgate:signed-out'
const prefix = location.pathname.slice(0, location.pathname.lastIndexOf('/console'))

/** Whose login this page was drawn for. */
let signedIn: string | undefined

export class Refusal extends Error {
  constructor(readonly problem: Partial<Problem> & Pick<Problem, 'status'>) {
    super(problem.detail ?? `The server answered with status ${problem.status}.`)
  }
}

export function queryString(values: object = {}): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '')
  return given.length ? `?${new URLSearchParams(given)}` : ''
}

export async function send<R extends keyof Routes>(route: R, { id = '', query, body }: Request<R>): Promise<Response> {
  const [method, path = ''] = route.split(' ')
  // It leaves a record, which must not put one person's press or reason under the next one's name.
  if (method !== 'GET') await checkLogin()
  const token = sessionStorage.getItem(TOKEN_KEY)
  const response = await fetch(prefix + path.replace(':id', encodeURIComponent(id)) + queryString(query), {
    method,
    cache: 'no-store',
    headers: {
      ...pageHeaders(),
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { 'content-type': 'application/json' })
    },
    body: body && JSON.stringify(body)
  }).catch(() => {
    const doubt = method === 'GET' ? '' : ' The request may have arrived all the same: check before you repeat it.'
    throw new Error(`The server could not be reached.${doubt}`)
  })
  if (response.ok) return response
  // A proxy's error page is not JSON.
  const refusal = new Refusal({ ...(await response.json().catch(() => ({}))), status: response.status })
  const shutOut = response.status === 403 && route === 'GET /staff/me'
  if (response.status === 401 || shutOut) dispatchEvent(new CustomEvent(SIGNED_OUT, { detail: refusal }))
  throw refusal
}

export const api = async <R extends keyof Routes>(route: R, request: Request<R> = {}): Promise<Reply<R>> =>
  (await send(route, request)).json()

/** A login can change or end in another tab. A fresh page keeps nothing that the last person looked up. */
export async function checkLogin(): Promise<Reply<'GET /staff/me'>> {
  const me = await api('GET /staff/me')
  const login = JSON.stringify(me)
  signedIn ??= login
  if (login === signedIn) return me
  location.reload()
  throw new Error('Your login has changed, so nothing was sent.')
}

/** Now, within a second of the server's clock however wrong this computer's is. */
export async function serverTime(): Promise<string> {
  const { headers } = await send('GET /staff/me', {})
  const second = Date.parse(headers.get('date') ?? '') || Date.now()
  return new Date(Math.min(Math.max(Date.now(), second), second + 1000)).toISOString()
}

export function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content)
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
