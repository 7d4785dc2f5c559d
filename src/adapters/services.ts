import type { EventEmitter } from 'node:events'
import type { CallServices } from '../calls/services.js'
import type { ReplyServices } from '../replies/services.js'

export type AdapterServices = CallServices &
  ReplyServices & {
    /** Emits a session's id whenever this instance commits a change to one of its actions, or a handoff entry. */
    actionChanges: EventEmitter
    watches: Set<{ session: string; seen: number; wake(): void }>
  }
