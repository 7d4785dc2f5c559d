import type { ActionServices } from '../actions/services.js'
import type { DialogServices } from '../dialog/services.js'

/** For work that joins the gate and the dialog log. */
export type StaffServices = ActionServices & DialogServices
