import type { NewAuditRow } from '../../db/rows.js'
import { PROBLEMS, type Problem, type ProblemCode, type Refused } from '../contract/problem.js'

type Extras = { [K in Exclude<keyof Refused, 'status' | 'code' | 'detail' | 'effect'>]?: Refused[K] | undefined }

const FREE_CODES: readonly ProblemCode[] = ['in_progress', 'with_staff']
/** By code, because a tool may give its own errors the same reasons. */
const FREE_REASONS: Partial<Record<ProblemCode, string>> = {
  target_busy: 'held_by_another',
  denied: 'authorize_failed'
}

/** The gate's "no". Its message is shown to the caller, and is never stored in the clear or logged. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
  /** What its audit row should say besides the code, or `done` if it needs no further row. @internal */
  audit: Partial<Omit<NewAuditRow, 'decision'>> | 'done' = {}

  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly extras: Extras = {}
  ) {
    super(detail)
  }

  get statusCode(): number {
    return PROBLEMS[this.code][0]
  }

  /** What is not the caller's doing costs no budget and never leads to a halt: waiting, 429s and faults on our side. */
  get isFree(): boolean {
    const { code, extras } = this
    const hasFreeReason = extras.reason !== undefined && extras.reason === FREE_REASONS[code]
    return this.statusCode >= 429 || FREE_CODES.includes(code) || hasFreeReason
  }

  /** @internal */
  audited(audit: Refusal['audit'] = 'done'): this {
    this.audit = audit
    return this
  }

  toOutcome(): Refused {
    const effect = this.code === 'outcome_unknown' || this.code === 'in_progress' ? 'unknown' : 'none'
    return { status: 'refused', code: this.code, detail: this.message, effect, ...present(this.extras) }
  }

  toProblem(): Problem {
    const [status, title] = PROBLEMS[this.code]
    return { type: `urn:toolgate:problem:${this.code}`, title, ...this.toOutcome(), status }
  }
}

type Present<T> = { [K in keyof T]?: NonNullable<T[K]> }

/** Without the fields that are null or undefined, so that in-process answers equal their JSON. */
export function present<T extends object>(fields: T): Present<T> {
  const kept: Present<T> = {}
  for (const key in fields) if (fields[key] != null) kept[key] = fields[key]
  return kept
}

/** One answer for missing, another user's and another tenant's, so that none can be told from the others. */
export const notFound = (what: string): Refusal => new Refusal('not_found', `No such ${what} was found.`)

export const forbidden = (reason: string, detail: string): Refusal => new Refusal('forbidden', detail, { reason })

export const unavailable = (reason: string, detail: string, retryAfterSeconds = 1): Refusal =>
  new Refusal('unavailable', detail, { reason, retryAfterSeconds })

export const rateLimited = (limit: string, max: number, retryAfterSeconds: number): Refusal =>
  new Refusal('rate_limited', `The limit ${limit} (${max}) is reached. Try again in ${retryAfterSeconds} s.`, {
    reason: limit,
    retryAfterSeconds
  })
