import { ensure, ensureFunctions, ensureKnown, ensurePositive, isTextList } from '../base/checks.js'
import { DEFAULT_BREAKER, DEFAULT_LIMITS, DEFAULT_PERIODS, DEFAULT_RETENTION } from '../base/settings.js'
import { MODES } from '../contract/common.js'
import { checkDialogOptions } from '../dialog/options.js'
import type { StorageLocation } from '../state/storage.js'
import type { GateOptions } from './options.js'

export const MIN_SECRET_LENGTH = 32
const A_YEAR_IN_SECONDS = 365 * 86_400
const OPTION_NAMES = [
  'tools',
  'auth',
  'database',
  'dataDir',
  'secret',
  'name',
  'limits',
  'retention',
  'breaker',
  'mode',
  'modes',
  'dialog',
  'customer',
  'onEvent',
  'onError',
  'allowedOrigins',
  'loginUrl',
  'publicUrl',
  'docs',
  'anonymous',
  ...Object.keys(DEFAULT_PERIODS)
]

/** The options, checked, with every default filled in. */
export type Settings = Omit<GateOptions, keyof StorageLocation | 'secret' | 'limits' | 'retention' | 'breaker'> &
  StorageLocation &
  typeof DEFAULT_PERIODS & {
    limits: typeof DEFAULT_LIMITS
    retention: typeof DEFAULT_RETENTION
    breaker: typeof DEFAULT_BREAKER
  }

function numbers<T extends Record<string, number>>(defaults: T, given: Partial<T>, path: string, max?: number): T {
  if (path) ensureKnown(given, Object.keys(defaults), path)
  const entries = Object.entries(defaults).map(([key, fallback]) => [key, given[key] ?? fallback] as const)
  for (const [key, value] of entries) ensurePositive(value, path + key, max)
  return Object.fromEntries(entries) as T
}

export function resolveLocation(
  options: Pick<GateOptions, 'name' | 'database' | 'dataDir' | 'secret'>
): StorageLocation {
  const { name = 'toolgate', dataDir = `.${name}`, secret = [] } = options
  ensure(
    /^(?!pg_|public$)[a-z][a-zA-Z0-9_]{0,39}$/.test(name),
    '`name` must be up to 40 letters, digits or underscores, begin with a lower-case letter, and name a schema of its own.'
  )
  ensure(typeof dataDir === 'string' && dataDir, '`dataDir` must be the path of a folder.')
  const secrets = [secret].flat()
  ensure(
    isTextList(secrets) && secrets.every((text) => text.length >= MIN_SECRET_LENGTH),
    `\`secret\` must have at least ${MIN_SECRET_LENGTH} characters. Make one with: openssl rand -base64 32`
  )
  const database = typeof options.database === 'string' ? { url: options.database } : options.database
  if (database !== undefined) {
    ensureKnown(database, ['url', 'connections', 'pooler', 'ssl'], 'database.')
    ensure(
      /^postgres(ql)?:\/\//.test(database.url),
      '`database` must be a postgres:// URL. Leave it out for the embedded database.'
    )
    const { connections = 10 } = database
    ensure(
      Number.isInteger(connections) && connections >= 4,
      '`database.connections` must be a whole number from 4 up.'
    )
    ensure(secrets.length > 0, '`secret` is required with a server database. Make one with: openssl rand -base64 32')
  }
  return { name, database, dataDir, secrets }
}

function checkModes({ mode, modes = {} }: GateOptions): void {
  ensureKnown(modes, ['tools', 'tenants'], 'modes.')
  for (const given of [mode ?? 'live', ...Object.values(modes.tools ?? {}), ...Object.values(modes.tenants ?? {})]) {
    ensure(MODES.includes(given), `"${given}" is not a mode. Use one of: ${MODES.join(', ')}.`)
  }
}

function checkAddresses({ allowedOrigins = [], loginUrl, publicUrl }: GateOptions): void {
  ensure(
    isTextList(allowedOrigins) &&
      allowedOrigins.every((origin) => URL.canParse(origin) && new URL(origin).origin === origin),
    '`allowedOrigins` must list origins such as https://shop.example, with no path, wildcard or trailing slash.'
  )
  ensure(
    loginUrl === undefined || /^(https?:\/)?\//.test(loginUrl),
    '`loginUrl` must be an http(s) URL or begin with /.'
  )
  ensure(
    publicUrl === undefined || (/^https?:/.test(publicUrl) && URL.canParse(publicUrl)),
    '`publicUrl` must be an http(s) URL.'
  )
}

export function resolveSettings(options: GateOptions): Settings {
  ensureKnown(options, OPTION_NAMES)
  ensureFunctions(options, ['customer', 'onEvent', 'onError'])
  checkDialogOptions(options.dialog ?? {})
  for (const name of ['docs', 'anonymous'] as const)
    ensure(typeof (options[name] ?? true) === 'boolean', `\`${name}\` must be true or false.`)
  checkModes(options)
  checkAddresses(options)
  const location = resolveLocation(options)
  ensure(
    location.database || process.env.NODE_ENV !== 'production',
    'the embedded database is for development: it does not survive a power cut. Set `database` to a PostgreSQL URL.'
  )
  const { secret, database, ...rest } = options
  return {
    ...rest,
    ...location,
    ...numbers(DEFAULT_PERIODS, options, '', A_YEAR_IN_SECONDS),
    limits: numbers(DEFAULT_LIMITS, options.limits ?? {}, 'limits.'),
    retention: numbers(DEFAULT_RETENTION, options.retention ?? {}, 'retention.', 18_000),
    breaker: numbers(DEFAULT_BREAKER, options.breaker ?? {}, 'breaker.')
  }
}
