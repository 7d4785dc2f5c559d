import type { Span } from '@opentelemetry/api'
import type { ActionRow } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import type { Guest } from '../identity/tokens.js'
import type { ActionBody } from '../state/action-body.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import type { Subject } from './consult.js'
import type { ActionServices } from './services.js'

/** Whoever may confirm, decline and undo: a user by their login, or a guest by their visitor token. */
export type Owner = Principal | Guest

/** The write that a request or a job is about: what its tool's callbacks need, whichever step calls them. */
export interface Write {
  actionId: string
  /** Absent if this instance has no tool of that name. No decision then asks for a step. */
  tool: Tool | undefined
  body: ActionBody
  /** Whose rights are checked. */
  principal: Principal | undefined
  /** Who has just agreed to it, if its owner has. The other steps of its plan run with their login too. */
  owner?: Owner | undefined
  /** A guest's. */
  address?: string | undefined
  /** The staff member whose undo it is. */
  operator?: string | undefined
  /** Its target, if this request has loaded that already. */
  subject?: Subject | undefined
  startedAt: number
  span?: Span | undefined
}

/** A claimed write, with the rows as its claim left them. */
export interface Run extends Write {
  tool: Tool
  gate: ActionServices
  snapshot: Snapshot
  action: ActionRow
}
