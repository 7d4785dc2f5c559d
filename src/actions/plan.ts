import type { Span } from '@opentelemetry/api'
import type { ActionRow } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import type { ActionBody } from '../state/action-body.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import { guestOf, type Owner, principalOf } from './load.js'
import type { ActionServices } from './services.js'

/** A write that a request will run, if its decision claims it. */
export interface Plan {
  actionId: string
  tool: Tool
  body: ActionBody
  /** Whose rights are checked. */
  principal: Principal | undefined
  /** A guest's. */
  address?: string | undefined
  /** The staff member whose undo it is. */
  operator?: string | undefined
  startedAt: number
  span?: Span
}

/** A claimed write, with the rows as its claim left them. */
export interface Run extends Plan {
  gate: ActionServices
  snapshot: Snapshot
  action: ActionRow
}

/** A user's own request is checked against their login. Staff act with the rights of whoever proposed the write. */
export const actingAs = (owner: Owner | undefined, body: ActionBody): Pick<Plan, 'principal' | 'address'> => ({
  principal: (owner && principalOf(owner)) ?? body.principal,
  address: owner && guestOf(owner)?.address
})
