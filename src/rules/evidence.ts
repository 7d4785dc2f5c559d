import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'

/** How the gate knows that a person has agreed. */
export interface Evidence {
  method: 'login' | 'visitor_token'
  /** Their pseudonym. */
  by: string
  /** When they last proved who they are, if that is known. */
  at: number | undefined
}

export const STEP_UP_SECONDS = 300
/** How far ahead of the database an identity provider's clock may be. */
const CLOCK_SKEW_SECONDS = 60

export const NO_LOGIN_TIME =
  'This action needs `stepUp`, and the login does not say when the user logged in. ' +
  'Add auth_time to the token, map `auth.claims.authTime`, or return `authTime` from `auth.resolve`.'

export function assertFreshLogin({ at }: Evidence, now: number): void {
  if (at === undefined) throw new Refusal('step_up_required', NO_LOGIN_TIME, { reason: 'no_auth_time' })
  const age = (now - at) / SECOND
  if (age <= STEP_UP_SECONDS && age >= -CLOCK_SKEW_SECONDS) return
  throw new Refusal('step_up_required', 'Log in again, then confirm. The draft stays open.')
}
