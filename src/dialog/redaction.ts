import { ensure } from '../checks.js'
import type { Gate } from '../gate.js'
import type { Principal } from '../principal.js'
import { unavailable } from '../refusal.js'
import { invoke } from '../tools/invoke.js'

const TIMEOUT_MS = 10_000

export type Redact = (text: string, role: string) => Promise<string>

async function guarded<T>(gate: Gate, source: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    gate.report(error, source)
    throw unavailable('redaction_failed', 'The text could not be redacted, so none of it was stored.')
  }
}

/** The redactor for one person's text: the built-in rules with what the host knows, then the host's classifier. */
export async function redactorFor(gate: Gate, principal: Principal | undefined): Promise<Redact> {
  const { known: lookUp, redact: classify } = gate.settings.dialog ?? {}
  const known = await guarded(gate, 'dialog.known', async () =>
    principal && lookUp ? ((await invoke(() => lookUp(principal), {}, TIMEOUT_MS)) as string[]) : []
  )
  return (text, role) =>
    guarded(gate, 'dialog.redact', async () => {
      const redacted = gate.redact(text, { role, known })
      if (!classify) return redacted
      const result = await invoke((context) => classify(redacted, context), { role }, TIMEOUT_MS)
      ensure(typeof result === 'string', '`dialog.redact` must return the text')
      return result
    })
}
