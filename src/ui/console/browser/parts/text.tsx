import type { ComponentChild, VNode } from 'preact'
import { revealHidden } from '../../../../tools/hidden-text.js'
import { jsonPieces } from '../../../browser/json.js'
import { fromNow } from '../format.js'

const CODES = /((?:⟨U\+[0-9A-F]{4,6}⟩)+|\[REDACTED:[A-Z_]+\])/

function marked(piece: string, index: number): ComponentChild {
  if (index % 2 === 0) return piece
  if (piece.startsWith('[')) return <bdi class="redacted">{piece}</bdi>
  return (
    <mark dir="ltr" title="A hidden character, shown by its code">
      {piece}
    </mark>
  )
}

/** Words that somebody else wrote: hidden characters are named, and their direction cannot leak into the page. */
export function Text({ children = '' }: { children: string | undefined }): VNode {
  const revealed = children.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, revealHidden)
  return <bdi class="text">{revealed.split(CODES).map(marked)}</bdi>
}

/** Each string is isolated, so that right-to-left letters cannot swap a key and its value. */
export function Json({ label, value }: { label: string; value: unknown }): VNode {
  const pieces = jsonPieces(value, (quoted) => <Text>{quoted}</Text>)
  return (
    <details>
      <summary>{label}</summary>
      <pre>{pieces}</pre>
    </details>
  )
}

/** Ids begin with their time, so it is the end that tells them apart. Selecting one copies all of it. */
export const Id = ({ children }: { children: string }): VNode => (
  <code class="id" title={children}>
    <span>{children.slice(0, -8)}</span>
    {children.slice(-8)}
  </code>
)

const STYLES = {
  full: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' }),
  clock: new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' }),
  day: new Intl.DateTimeFormat(undefined, { dateStyle: 'full' })
}

export const Time = ({ at, as = 'full' }: { at: string; as?: keyof typeof STYLES | 'relative' }): VNode => (
  <time dateTime={at} title={at}>
    {as === 'relative' ? fromNow(at) : STYLES[as].format(new Date(at))}
  </time>
)

/** A refusal's code and the finer reason for it. */
export const Codes = ({ code, reason }: { code?: string; reason?: string }): VNode => (
  <code>
    <Text>{[code, reason].filter(Boolean).join(' · ')}</Text>
  </code>
)
