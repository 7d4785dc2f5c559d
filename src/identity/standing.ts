import type { SessionRow } from '../../db/rows.js'
import { forbidden, Refusal } from '../base/refusal.js'
import type { Rows } from '../state/snapshot.js'

export function assertNotRevoked({ actor }: Rows): void {
  if (actor.revoked !== null) throw forbidden('revoked', 'This user’s access has been revoked.')
}

/** An agent token is worth nothing once its session is closed, bound to a user since, or its user revoked. */
export function assertSessionOpen(rows: Rows): SessionRow {
  const { session, actor } = rows
  if (!session || session.state.closed || !actor.salt) {
    throw new Refusal('unauthenticated', 'This chat session is closed, or its token was replaced.', {
      reason: 'session_closed'
    })
  }
  assertNotRevoked(rows)
  return session
}

export const isAnonymous = ({ session, actor }: Rows): boolean => session?.visitor === actor.id
