import type { Action } from 'fastify-toolgate'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { words } from '../words.js'

interface Props {
  /** A guest's visitor tokens. A user has a cookie, and so one card with no token. */
  tokens: (string | undefined)[]
  locale: string
  onChange: () => void
  onStepUp: () => void
}

const isDraft = (status: string | undefined): boolean => status === 'needs_confirmation'

/** The cards, in a box of their own under the conversation, where nothing that the model says can move them. */
export function Requests({ tokens, locale, onChange, onStepUp }: Props): VNode {
  const box = useRef<HTMLDetailsElement>(null)
  const statuses = useRef(new Map<string, string>()).current
  const [waiting, setWaiting] = useState<number>()
  const [toShow, setToShow] = useState<HTMLElement>()
  const say = words(locale)

  function follow({ detail: { actionId, status, plan }, target }: CustomEvent<Action>): void {
    const before = statuses.get(actionId)
    statuses.set(actionId, status)
    const drafts = [...statuses.values()].filter(isDraft).length
    setWaiting(drafts)
    // The box scrolls to a new draft and to the result of a press, but never away from drafts that are being read.
    const isNews = before === undefined || isDraft(before)
    if (isDraft(status) || (isNews && (drafts === 0 || (plan && isDraft(before)))))
      setToShow((target as HTMLElementTagNameMap['toolgate-confirm']).cardOf(actionId))
    onChange()
  }

  useLayoutEffect(() => {
    const scroller = box.current?.lastElementChild
    if (!box.current || !scroller || !toShow?.isConnected) return
    box.current.open = true
    scroller.scrollTop += toShow.getBoundingClientRect().top - scroller.getBoundingClientRect().top
  }, [toShow])

  return (
    <details class="requests" ref={box} hidden={waiting === undefined} open>
      <summary lang={locale}>
        {say.requests}
        {Boolean(waiting) && <b>: {say.toConfirm(waiting ?? 0)}</b>}
      </summary>
      <div tabindex={0} role="group" aria-label={say.requests}>
        {tokens.map((token) => (
          // With no `session-id`, a user's card also shows what still waits in their other chats.
          <toolgate-confirm
            key={token}
            token={token}
            lang={locale}
            receipts="1"
            ontoolgate:change={follow}
            ontoolgate:login={(event) => event.detail.stepUp && onStepUp()}
          />
        ))}
      </div>
    </details>
  )
}
