import type { ActionServices } from '../actions/services.js'
import type { RunningReads } from './running-reads.js'

export type CallServices = ActionServices & { reading: RunningReads }
