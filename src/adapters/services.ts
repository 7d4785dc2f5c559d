import type { EventEmitter } from 'node:events'
import type { CallServices } from '../calls/services.js'
import type { DialogServices } from '../dialog/services.js'

export type AdapterServices = CallServices &
  DialogServices & {
    /** Emits a session's id whenever this instance commits a change to one of its actions, or a handoff entry. */
    actionChanges: EventEmitter
    watches: Set<{ session: string; seen: number; wake(): void }>
  }
