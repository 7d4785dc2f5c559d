import type { Role } from '../../../contract/common.js'
import type { Address } from './address.js'
import type { Reply } from './api.js'

export type Staff = Reply<'GET /staff/me'>
export type RoleName = Role extends `toolgate:${infer Name}` ? Name : never

export interface ViewProps extends Address {
  me: Staff
}

/** Decides only what is shown. The server checks the role again on every request. */
export const may = (me: Staff, ...roles: RoleName[]): boolean =>
  roles.some((role) => me.roles.includes(`toolgate:${role}`))
