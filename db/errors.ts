import { DrizzleQueryError } from 'drizzle-orm'
import postgres from 'postgres'

/** The primary has the commit, but a failover may lose it. Like a lost answer, it is neither done nor undone. */
export class LocalCommit extends Error {
  override readonly name = 'LocalCommit'
  override readonly message = 'no synchronous standby confirmed a commit'
}

export class SchemaIsNewer extends Error {
  override readonly name = 'SchemaIsNewer'

  constructor(schema: string, migration: string) {
    super(`schema "${schema}" has migration ${migration}, from a newer release. Upgrade fastify-toolgate.`)
  }
}

/** The driver's own error. Drizzle's wrapper quotes the bound values, so it must never be shown or logged. */
export const driverError = (error: unknown): unknown => (error instanceof DrizzleQueryError ? error.cause : error)

/** The SQLSTATE with which the server refused a statement. Nothing of that statement was committed. */
export function sqlState(error: unknown): string | undefined {
  const cause = driverError(error)
  return cause instanceof postgres.PostgresError && cause.severity === 'ERROR' ? cause.code : undefined
}

/** A lock time-out or a deadlock. */
export const isLockedOut = (error: unknown): boolean => ['55P03', '40P01'].includes(sqlState(error) ?? '')

/** A unique violation, a lock time-out, a deadlock or a serialization failure: a rival got there first. */
export const isConflict = (error: unknown): boolean =>
  isLockedOut(error) || ['23505', '40001'].includes(sqlState(error) ?? '')

/** By its routine, because it shares its SQLSTATE with a failed check. */
export const lacksPartition = (error: unknown): boolean =>
  (driverError(error) as Partial<postgres.PostgresError> | undefined)?.routine === 'ExecFindPartition'

const REMEDIES: [cause: RegExp, remedy: string][] = [
  [
    /^E(CONN|HOST|NET|TIMEDOUT)|^CONNECTION_CLOSED|^ENOENT connect/,
    'Check `database`, and that its server is running.'
  ],
  [/^ENOTFOUND|^EAI_AGAIN/, 'Check the host name in `database`.'],
  [/^CONNECT_TIMEOUT/, 'Check `database`. If its server is slow to wake, raise `connect_timeout` in the URL.'],
  [
    /^\w*(CERT|UNABLE_TO_VERIFY)/,
    'Name the authority that signed it with `sslrootcert`, and use the host that it names.'
  ],
  [/^SSL_NOT_SUPPORTED|^28000.*encryption/, 'Check `sslmode` in the URL against what the server allows.'],
  [/^(42704|08P01).*parameter/, 'Remove that parameter from the URL.'],
  [/^(55P03|40P01)/, 'Its tables stayed busy. Try again once any backup, vacuum or long query has ended.'],
  [/^25006/, 'Connect to the primary.']
]

/** Why the database could not be opened, with the remedy where the cause does not already tell it. */
export function explain(error: unknown): string {
  const { message, code } = driverError(error) as NodeJS.ErrnoException
  const remedy = REMEDIES.find(([cause]) => cause.test(`${code} ${message}`))?.[1]
  return `${message || code}${remedy ? `. ${remedy}` : ''}`
}
