import type { ComponentChildren, VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { currentAddress, linkWith } from '../address.js'
import { Empty, focusHeading } from './layout.js'
import { Loaded, type Loading } from './load.js'

interface PagedProps<T> {
  from: Loading<{ items: T[]; next?: string }>
  empty: VNode
  /** For a list whose page cannot be in the address. */
  position?: { cursor: string | undefined; move: (cursor: string | undefined) => void }
  children: (items: T[]) => ComponentChildren
}

export function Paged<T>({ from, empty, position, children }: PagedProps<T>): VNode {
  const cursor = position ? position.cursor : currentAddress().query.cursor
  // Cursors only lead forward, so the way back is remembered.
  const cameFrom = useRef(new Map<string | undefined, string | undefined>()).current
  const move = (to: string | undefined): void => {
    if (position) position.move(to)
    else location.hash = linkWith({ cursor: to })
    focusHeading()
    scrollTo(0, 0)
  }
  return (
    <Loaded from={from}>
      {({ items, next }) => (
        <>
          {items.length ? children(items) : cursor || next ? <Empty title="Nothing on this page" /> : empty}
          {(cursor || next) && (
            <nav class="buttons pager" aria-label="Pages">
              <button disabled={!cursor} onClick={() => move(cameFrom.get(cursor))}>
                {cursor && !cameFrom.has(cursor) ? 'First page' : 'Previous page'}
              </button>
              <button
                disabled={!next}
                onClick={() => {
                  cameFrom.set(next, cursor)
                  move(next)
                }}
              >
                Next page
              </button>
            </nav>
          )}
        </>
      )}
    </Loaded>
  )
}
