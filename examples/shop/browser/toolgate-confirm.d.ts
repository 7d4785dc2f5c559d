import type { Action } from 'fastify-toolgate'
import 'preact'

declare global {
  interface HTMLElementTagNameMap {
    'toolgate-confirm': HTMLElement & {
      refresh: () => Promise<void>
      cardOf: (actionId: string) => HTMLElement | undefined
    }
  }
}

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'toolgate-confirm': {
        key?: string | undefined
        token: string | undefined
        lang: string
        receipts: string
        'ontoolgate:change': (event: CustomEvent<Action>) => void
        'ontoolgate:login': (event: CustomEvent<{ stepUp: boolean }>) => void
      }
    }
  }
}
