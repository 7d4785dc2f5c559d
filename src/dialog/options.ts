import { ensureFunctions, ensureKnown } from '../base/checks.js'
import type { Principal } from '../base/principal.js'
import type { Awaitable } from '../base/settings.js'
import type { KnownValue, RedactorOptions } from '../redact/index.js'

export interface DialogOptions extends RedactorOptions {
  /** Values that the host knows about a user, such as their name, to redact wherever they appear. */
  known?: (principal: Principal) => Awaitable<readonly KnownValue[]>
  /** A classifier that runs after the built-in redactor. If it fails, nothing is stored. */
  redact?: (text: string, context: { role: string; signal: AbortSignal }) => Awaitable<string>
}

export function checkDialogOptions(dialog: DialogOptions): void {
  ensureKnown(dialog, ['known', 'redact', 'patterns', 'keep'], 'dialog.')
  ensureFunctions(dialog, ['known', 'redact'], 'dialog.')
}
