// Runs wherever `fetch` does, so it imports nothing that needs the server.
import createFetchClient, { type Client, type ClientOptions } from 'openapi-fetch'
import type { components, paths } from '../../openapi/schema.js'
import { unverified } from '../replies/texts.js'

export type { components, operations, paths } from '../../openapi/schema.js'
export type Problem = components['schemas']['Problem']

export interface ToolgateClientOptions extends ClientOptions {
  /** The address of the plugin's prefix: `https://shop.example/ai`. */
  baseUrl: string
  /** An agent token or a login token. A function is asked before each request, so that it can renew. */
  token?: string | (() => string | undefined | Promise<string | undefined>)
}

/**
 * A typed client for the fixed routes. To call your own tools too, pass the `paths` generated from your own spec.
 * It never retries: send a write again only with the same `Idempotency-Key`.
 */
export function createClient<Paths extends object = paths>({
  token,
  ...options
}: ToolgateClientOptions): Client<Paths> {
  const client = createFetchClient<Paths>(options)
  client.use({
    async onRequest({ request }) {
      if (request.headers.has('authorization')) return
      const bearer = typeof token === 'function' ? await token() : token
      if (bearer) request.headers.set('authorization', `Bearer ${bearer}`)
    }
  })
  return client
}

/** An answer that was not a success. */
export class RequestError extends Error {
  override readonly name = 'RequestError'
  /** Absent if something other than the gate answered, such as a proxy. A write may then have run. */
  readonly problem: Problem | undefined

  constructor(
    readonly status: number,
    body: unknown
  ) {
    const problem = (body as Problem | undefined)?.effect ? (body as Problem) : undefined
    super(problem ? `${problem.code}: ${problem.detail}` : `HTTP ${status}, from something other than the gate`)
    this.problem = problem
  }
}

/** The request's data, or a thrown `RequestError`. A 202 is data: read its `status` before you report success. */
export async function orThrow<Result extends { data?: unknown; error?: unknown; response: Response }>(
  request: Promise<Result>
): Promise<NonNullable<Result['data']>> {
  const { data, error, response } = await request
  if (!response.ok) throw new RequestError(response.status, error)
  return data as NonNullable<Result['data']>
}

/** `POST /replies`. If the gate cannot be asked, the text comes back with a notice that says so, in the language `locale`. */
export async function reply(
  client: Pick<Client<paths>, 'POST'>,
  body: components['schemas']['ReplyRequest'],
  { locale = 'en' }: { locale?: string } = {}
): Promise<components['schemas']['CheckedReply']> {
  try {
    return await orThrow(client.POST('/replies', { body }))
  } catch (error) {
    const isOurFault = error instanceof RequestError && error.status < 500 && error.problem?.code !== 'rate_limited'
    if (isOurFault) throw error
    return unverified(body.text, locale)
  }
}
