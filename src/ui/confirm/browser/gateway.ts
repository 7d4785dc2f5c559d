import { ACTION_STATUSES, isFinal } from '../../../../db/action-states.js'
import type { Action, ActionPage, PlanOutcome } from '../../../contract/actions.js'
import type { Problem } from '../../../contract/problem.js'

/** A value, or a function that gives the current one. */
type Current<T> = T | undefined | (() => T | undefined | Promise<T | undefined>)
export type Token = Current<string>
export type ExtraHeaders = Current<Record<string, string>>
export type Verb = 'confirm' | 'decline' | 'undo'
/** A request that got no answer from the gate has no `code`. */
export type Failure = Partial<Problem>

const OPEN = ACTION_STATUSES.filter((status) => !isFinal(status))
export const isOpen = (action: Action): boolean => OPEN.includes(action.status)
export const isDraft = (action: Action): boolean => action.status === 'needs_confirmation'
/** Names what one press acts on. */
export const keyOf = (actions: Action[]): string => actions.map(({ actionId }) => actionId).join()

const TIMEOUT_MS = 30_000

/** The user's routes of the gate. Every method rejects with a `Failure`. */
export class Gateway {
  private skewMs = 0

  constructor(private readonly settings: () => { baseUrl: string; token: Token; headers: ExtraHeaders }) {}

  /** The server's time: the device's clock may be wrong by more than a draft lasts. */
  now(): number {
    return Date.now() + this.skewMs
  }

  get(id: string): Promise<Action> {
    return this.request(`/${encodeURIComponent(id)}`)
  }

  /** Several actions can only be confirmed, which makes a plan of them. */
  async send(verb: Verb, pressed: Action[]): Promise<Action[]> {
    const actions = pressed.map(({ actionId, digest }) => ({ actionId, digest }))
    if (actions.length > 1) return (await this.request<PlanOutcome>('/confirm', { actions }, 'POST')).actions
    const [{ actionId, digest }] = pressed as [Action]
    return [await this.request(`/${actionId}/${verb}`, verb === 'confirm' ? { digest } : undefined, 'POST')]
  }

  /** The latest actions and every open one. That is one request, unless open ones lie beyond the first page. */
  async list(sessionId: string | null, known: Action[]): Promise<Action[]> {
    const page = (query: object): Promise<ActionPage> =>
      this.request(`?${new URLSearchParams({ ...query, ...(sessionId && { sessionId }) })}`)
    const { items, next } = await page({ limit: 20 })
    if (!next) return items

    const found = new Map(items.map((action) => [action.actionId, action]))
    if (!known.some((action) => action.actionId === items.at(-1)?.actionId)) {
      for (const status of OPEN) {
        for (const action of (await page({ status, limit: 200 })).items) found.set(action.actionId, action)
      }
    }
    for (const { actionId } of known.filter(isOpen)) {
      if (!found.has(actionId)) found.set(actionId, await this.get(actionId))
    }
    // The page may end in the middle of a plan, whose card has to show all that was done.
    for (const id of [...found.values()].flatMap(({ plan }) => plan?.actionIds ?? [])) {
      // An old step may have been deleted.
      const step = found.get(id) ?? (await this.get(id).catch(() => undefined))
      if (step) found.set(id, step)
    }
    return [...found.values()]
  }

  private async request<Answer>(path: string, body?: object, method = 'GET'): Promise<Answer> {
    const { baseUrl, token, headers } = this.settings()
    let response: Response
    let answer: unknown
    try {
      const bearer = typeof token === 'function' ? await token() : token
      response = await fetch(`${baseUrl}/actions${path}`, {
        method,
        headers: {
          ...(typeof headers === 'function' ? await headers() : headers),
          ...(bearer && { authorization: `Bearer ${bearer}` }),
          ...(body && { 'content-type': 'application/json' })
        },
        body: JSON.stringify(body),
        credentials: bearer ? 'same-origin' : 'include',
        cache: 'no-store',
        signal: AbortSignal.timeout(TIMEOUT_MS)
      })
      answer = await response.json()
    } catch {
      throw {} satisfies Failure
    }
    // The header is rounded down to a second. Ignoring that much keeps the countdown steady.
    const skewMs = Date.parse(response.headers.get('date') ?? '') + 500 - Date.now()
    if (Math.abs(skewMs - this.skewMs) > 1500) this.skewMs = skewMs
    if (response.ok) return answer as Answer
    throw { ...(answer as Failure), status: response.status }
  }
}
