import type { VNode } from 'preact'
import type { IconName } from './parts/icon.js'
import type { RoleName, ViewProps } from './staff.js'
import { Access } from './views/access.js'
import { Approvals } from './views/approvals/queue.js'
import { Review } from './views/approvals/review.js'
import { Audit } from './views/audit.js'
import { Calls } from './views/calls.js'
import { Chats } from './views/chats.js'
import { Claims } from './views/claims.js'
import { LiveChat } from './views/handoffs/live-chat.js'
import { Handoffs } from './views/handoffs/queue.js'
import { Modes } from './views/modes.js'
import { Overview } from './views/overview.js'
import { Privacy } from './views/privacy.js'
import { Revocations } from './views/revocations.js'
import { Rollback } from './views/rollback/rollback.js'
import { Shadow } from './views/shadow.js'
import { Tools } from './views/tools.js'
import { Unknown } from './views/unknown.js'

export interface Entry {
  path: string
  title: string
  icon: IconName
  View: (props: ViewProps) => VNode
  /** For an address with an id. Without it, `View` gets those too, and keeps its state between them. */
  Detail?: (props: ViewProps) => VNode
  /** Any one of them; absent for a view that all staff get. */
  roles?: RoleName[]
}

const operators: RoleName[] = ['operator', 'admin']
const analysts: RoleName[] = ['analyst', ...operators]

export const MENU: Record<string, Entry[]> = {
  Monitor: [
    { path: 'overview', title: 'Overview', icon: 'chart', View: Overview, roles: analysts },
    { path: 'calls', title: 'Calls', icon: 'list', View: Calls, roles: analysts },
    { path: 'shadow', title: 'Shadow report', icon: 'shadow', View: Shadow, roles: analysts }
  ],
  Respond: [
    { path: 'approvals', title: 'Approvals', icon: 'check', View: Approvals, Detail: Review, roles: ['approver'] },
    { path: 'handoffs', title: 'Handoffs', icon: 'handoff', View: Handoffs, Detail: LiveChat, roles: ['support'] },
    { path: 'unknown', title: 'Unknown outcomes', icon: 'question', View: Unknown, roles: operators },
    { path: 'chats', title: 'Chats', icon: 'chat', View: Chats, roles: ['support', 'quality'] },
    { path: 'claims', title: 'False claims', icon: 'warning', View: Claims, roles: ['quality', ...analysts] }
  ],
  Control: [
    { path: 'modes', title: 'Modes', icon: 'sliders', View: Modes, roles: operators },
    { path: 'rollback', title: 'Rollback', icon: 'undo', View: Rollback, roles: operators },
    { path: 'revocations', title: 'Revocations', icon: 'ban', View: Revocations, roles: operators }
  ],
  Records: [
    { path: 'audit', title: 'Audit log', icon: 'list', View: Audit, roles: ['auditor'] },
    { path: 'access', title: 'Access log', icon: 'eye', View: Access, roles: ['auditor'] },
    { path: 'privacy', title: 'Privacy', icon: 'lock', View: Privacy, roles: ['privacy'] },
    { path: 'tools', title: 'Tools', icon: 'box', View: Tools }
  ]
}
