import { hasTenants } from '../../db/queries/imports.js'
import { readRetention } from '../../db/queries/retention.js'
import { ensure, ensurePositive } from '../base/checks.js'
import { describeError } from '../base/log.js'
import { toPrincipal } from '../base/principal.js'
import { DEFAULT_RETENTION } from '../base/settings.js'
import { chatRedactorFor } from '../dialog/chat-memories.js'
import type { Importer } from '../dialog/import/store.js'
import { checkDialogOptions } from '../dialog/options.js'
import { Pseudonyms } from '../identity/people.js'
import { createRedactor } from '../redact/index.js'
import type { Storage } from '../state/storage.js'
import type { Flag, Invocation } from './command.js'
import { loadConfig } from './command-config.js'

export const TENANT_FLAGS = {
  tenant: { value: 'id', help: 'Whose dialogs they are. Required if the app has tenants' },
  'no-tenant': { help: 'The dialogs of no tenant, in an app that has some' }
} satisfies Record<string, Flag>

/** Staff see only their own tenant, so dialogs that were imported into none would be lost to them. */
export async function readTenant({ db }: Storage, { flags: { tenant }, switches }: Invocation): Promise<string> {
  ensure(!(tenant && switches.has('no-tenant')), 'Give --tenant or --no-tenant, not both.')
  if (tenant) return toPrincipal({ userId: 'command line', tenantId: tenant }).tenantId as string
  ensure(switches.has('no-tenant') || !(await hasTenants(db)), 'this app has tenants. Give --tenant, or --no-tenant.')
  return ''
}

/** The app's redactor from `--config`, and its retention from there or else as the app last recorded it. */
export async function openContext(
  storage: Storage,
  invocation: Invocation
): Promise<Importer & { lacksRules: boolean }> {
  const config = invocation.flags.config ? await loadConfig(invocation) : undefined
  const { dialog = {}, retention: given = {} } = config ?? {}
  checkDialogOptions(dialog)
  const { turns, audit } = await readRetention(storage.db)
  const retention = {
    ...DEFAULT_RETENTION,
    dialogDays: given.dialogDays ?? turns.days ?? DEFAULT_RETENTION.dialogDays,
    auditDays: given.auditDays ?? audit.days ?? DEFAULT_RETENTION.auditDays
  }
  ensurePositive(retention.dialogDays, 'retention.dialogDays', 18_000)
  return {
    ...storage,
    settings: { dialog, retention },
    redact: createRedactor({ patterns: dialog.patterns, keep: dialog.keep }),
    chatRedactor: chatRedactorFor(storage.keys, dialog),
    people: new Pseudonyms(storage),
    report: (error, source) => invocation.warn(`${source} failed: ${JSON.stringify(describeError(error))}`),
    lacksRules: turns.ownRules && !config?.dialog
  }
}
