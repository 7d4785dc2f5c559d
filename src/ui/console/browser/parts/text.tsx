import type { ComponentChild, VNode } from 'preact'
import { fromNow } from '../format.js'

const HIDDEN = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]`
const JOINING = String.raw`[\p{scx=Arab}\p{scx=Deva}\p{scx=Beng}\p{scx=Mlym}\p{scx=Sinh}\p{scx=Knda}\p{scx=Telu}]`
/** Line breaks, and the joiners and selectors without which emoji and some scripts are misspelt. */
const NEEDED = [
  String.raw`[\n\t]|\r\n`,
  String.raw`(?<=\p{ExtPict})\ufe0f|\ufe0f\u20e3`,
  String.raw`(?<=[\p{ExtPict}\p{EMod}]\ufe0f?)\u200d\p{ExtPict}`,
  String.raw`(?<=${JOINING})[\u200c\u200d]${JOINING}`
].join('|')
const SPECIAL = new RegExp(String.raw`((?:(?!${NEEDED})${HIDDEN})+|\[REDACTED:[A-Z_]+\])`, 'u')

const codePoint = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`

function marked(piece: string, index: number): ComponentChild {
  if (index % 2 === 0) return piece
  if (piece.startsWith('[')) return <bdi class="redacted">{piece}</bdi>
  return (
    <mark dir="ltr" title="A hidden character, shown by its code">
      {Array.from(piece, codePoint).join(' ')}
    </mark>
  )
}

/** Words that somebody else wrote: hidden characters are named, and their direction cannot leak into the page. */
export const Text = ({ children = '' }: { children: string | undefined }): VNode => (
  <bdi class="text">{children.split(SPECIAL).map(marked)}</bdi>
)

/** Each string is isolated, so that right-to-left letters cannot swap a key and its value. */
export function Json({ label, value }: { label: string; value: unknown }): VNode {
  const pieces = JSON.stringify(value ?? null, null, 2).split(/("(?:[^"\\]|\\.)*")/s)
  return (
    <details>
      <summary>{label}</summary>
      <pre>{pieces.map((piece, index) => (index % 2 ? <Text>{piece}</Text> : piece))}</pre>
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
