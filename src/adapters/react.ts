// `fastify-toolgate/react`: `<toolgate-confirm>` in React 19's JSX. It uses none of React's own types, so needs no React.
import type { Action } from '../contract/actions.js'
import type { ActionUpdate } from './ai-sdk/history.js'
import { UPDATE_PART } from './ai-sdk/ui-messages.js'

type Token = string | (() => string | undefined | Promise<string | undefined>)
type ActionEvent = CustomEvent<Omit<Action, 'digest'>>

export interface ConfirmProps {
  'session-id'?: string
  'action-id'?: string
  'base-url'?: string
  'login-url'?: string
  lang?: string
  receipts?: number | string
  token?: Token
  texts?: Record<string, string>
  'ontoolgate:settled'?: (event: ActionEvent) => void
  'ontoolgate:change'?: (event: ActionEvent) => void
  'ontoolgate:login'?: (event: CustomEvent<{ stepUp: boolean }>) => void
  id?: string
  className?: string
  key?: string | number
  ref?: { current: ConfirmElement | null } | ((element: ConfirmElement | null) => void)
}

export type ConfirmElement = HTMLElement & {
  refresh(): Promise<void>
  cardOf(actionId: string): HTMLElement | undefined
}

declare global {
  namespace React.JSX {
    interface IntrinsicElements {
      'toolgate-confirm': ConfirmProps
    }
  }
}

/** The actions to show a card for, in a part of a `useChat` message. An update names those of a regenerated reply too. */
export function actionIdsIn(part: { type: string; data?: unknown; output?: unknown }): string[] {
  if (part.type === UPDATE_PART) return (part.data as ActionUpdate).actionIds
  const { actionId } = (part.output ?? {}) as { actionId?: unknown }
  return typeof actionId === 'string' ? [actionId] : []
}
