import 'preact'

declare global {
  interface HTMLElementTagNameMap {
    'toolgate-confirm': HTMLElement & { refresh: () => Promise<void> }
  }
}

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'toolgate-confirm': {
        'session-id': string
        lang: string
        receipts: string
        'ontoolgate:change': () => void
        'ontoolgate:login': (event: CustomEvent<{ stepUp: boolean }>) => void
      }
    }
  }
}
