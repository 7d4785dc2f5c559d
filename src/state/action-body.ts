import type { ActionRow } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import type { Vault } from '../crypto/vault.js'
import type { Shown } from '../tools/preview.js'
import { REF } from './audit-row.js'

/** The encrypted, unchanging part of an action: what was proposed and shown, and so what may run. */
export interface ActionBody extends Shown {
  input: unknown
  ref: string
  locale: string
  /** Absent for a guest's write, until they log in. */
  principal: Principal | undefined
  /** The refs that it holds besides `ref`, sorted. */
  locks?: string[] | undefined
  cost: number
  /** Only on an action that was drafted. */
  digest?: string
  /** A draft's input as it was sent, if reading it changed it. The last check holds that to today's schema. */
  sent?: unknown
}

export interface ActionResult {
  output?: unknown
  receipt?: Shown['preview'] | undefined
  /** Why it failed, in the tool's words. */
  detail?: string
  /** Why it was rejected, in the approver's words. */
  rejection?: string
}

type Sealed = Pick<ActionRow, 'id' | 'body' | 'result'>

export const openBody = (vault: Vault, { id, body }: Sealed): ActionBody => vault.open(body, `body ${id}`)
export const openResult = (vault: Vault, { id, result }: Sealed): ActionResult =>
  result ? vault.open(result, `result ${id}`) : {}
export const sealResult = (vault: Vault, { id }: Sealed, result: ActionResult): string =>
  vault.seal(result, `result ${id}`)

export const sealBody = (vault: Vault, id: string, body: ActionBody): Pick<ActionRow, 'ref' | 'body'> => ({
  ref: vault.seal(body.ref, REF),
  body: vault.seal(body, `body ${id}`)
})
