import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { Refusal } from '../api.js'
import { Note } from './layout.js'
import { Text } from './text.js'

export interface Loading<T> {
  data?: T
  error?: unknown
  reload: () => void
}

/** Loads again when `inputs` change. An answer to earlier inputs is never shown; a reload keeps the old one up. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown = null): Loading<T> {
  const key = JSON.stringify(inputs)
  const [state, setState] = useState<{ key?: string; data?: T; error?: unknown }>({})
  const [round, setRound] = useState(0)
  useLayoutEffect(() => {
    let wanted = true
    load().then(
      (data) => wanted && setState({ key, data }),
      (error: unknown) => wanted && setState({ key, error })
    )
    return () => {
      wanted = false
    }
  }, [key, round])
  const reload = (): void => {
    setState((last) => (last.error ? {} : last))
    setRound((last) => last + 1)
  }
  return { ...(state.key === key && state), reload }
}

/** What the forms call the fields whose names differ. */
const LABELS: Record<string, string> = {
  '/sessionId': 'Chat',
  '/actionId': 'Action',
  '/head': 'Earlier digest',
  '/subject': 'Person',
  '/to': 'Until'
}

export function Failure({ error, retry }: { error: unknown; retry?: () => void }): VNode {
  const problem = error instanceof Refusal ? error.problem : undefined
  const faults = problem?.errors?.map(({ path, message }) => `${LABELS[path] ?? path.slice(1)}: ${message}`)
  // A refusal's own text only repeats its faults, under the API's names for the fields.
  const lines = faults?.length ? faults : [error instanceof Error ? error.message : String(error)]
  return (
    <Note tone="bad" role="alert">
      <strong>
        <Text>{problem?.title ?? 'That did not work'}</Text>
      </strong>
      {lines.map((line) => (
        <p>
          <Text>{line}</Text>
        </p>
      ))}
      {retry && <button onClick={retry}>Try again</button>}
    </Note>
  )
}

export function Loaded<T>({ from, children }: { from: Loading<T>; children: (data: T) => ComponentChildren }): VNode {
  if (from.error) return <Failure error={from.error} retry={from.reload} />
  if (from.data !== undefined) return <>{children(from.data)}</>
  return (
    <div class="loading" role="status">
      <span class="unseen">Loading…</span>
      <i />
      <i />
      <i />
    </div>
  )
}

export const Refresh = ({ of }: { of: Loading<unknown> }): VNode => <button onClick={of.reload}>Refresh</button>
