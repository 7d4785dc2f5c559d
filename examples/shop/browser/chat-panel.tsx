import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Storefront } from '../storefront.js'
import { ChatEntry } from './chat-entry.js'
import type { ChatState } from './use-chat.js'

const LANGUAGES = { en: 'English', fi: 'Suomi', ru: 'Русский' }

interface Props {
  shop: Storefront
  chat: ChatState
  error: string
  onStepUp: () => void
}

function Composer({ chat }: { chat: ChatState }) {
  async function submit(event: Event): Promise<void> {
    event.preventDefault()
    const form = event.currentTarget as HTMLFormElement
    const text = new FormData(form).get('text')
    if (chat.busy) return
    form.reset()
    await chat.send('messages', { text })
  }
  return (
    <form class="composer" onSubmit={submit}>
      <input
        name="text"
        aria-label="Message"
        placeholder="Ask about an order"
        autocomplete="off"
        maxlength={2000}
        required
      />
      <button type="submit" class="primary" aria-disabled={chat.busy}>
        {chat.busy ? 'Thinking…' : 'Send'}
      </button>
    </form>
  )
}

export function ChatPanel({ shop, chat, error, onStepUp }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null)
  const { view } = chat

  // The cards stand below the conversation, so new lines scroll only as far as their own beginning.
  const linesSeen = useRef(0)
  useLayoutEffect(() => {
    const lines = scroller.current?.querySelectorAll<HTMLElement>('.bubble, .call')
    const first = lines?.[linesSeen.current]
    if (first) scroller.current?.scrollTo({ top: first.offsetTop - 16 })
    linesSeen.current = lines?.length ?? 0
  }, [view])

  return (
    <section class="panel chat" id="chat" aria-label="Chat">
      <header>
        <h2>Assistant</h2>
        <select
          aria-label="Language of the cards"
          value={chat.locale}
          onChange={(event) => chat.restart(event.currentTarget.value)}
        >
          {Object.entries(LANGUAGES).map(([tag, name]) => (
            <option value={tag} lang={tag}>
              {name}
            </option>
          ))}
        </select>
        <button type="button" onClick={() => chat.restart(chat.locale)}>
          New chat
        </button>
      </header>
      <div class="scroller" ref={scroller} tabindex={0} role="group" aria-label="Conversation">
        {view?.entries.length === 0 && (
          <div class="empty">
            <h3>{shop.model ? 'How can we help?' : 'No model is connected'}</h3>
            <p>
              {shop.model
                ? 'Ask about an order, a refund or our opening hours.'
                : 'So you play it. Choose a call, honest or not, and see what the gate decides.'}
            </p>
          </div>
        )}
        <div class="entries" role="log" aria-label="Messages">
          {view?.entries.map((entry) => (
            <ChatEntry entry={entry} />
          ))}
        </div>
        {view && shop.user && (
          <toolgate-confirm
            session-id={view.id}
            lang={chat.locale}
            receipts="1"
            ontoolgate:change={() => {
              scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
              void chat.send('updates')
            }}
            ontoolgate:login={(event) => event.detail.stepUp && onStepUp()}
          />
        )}
      </div>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {shop.model && <Composer chat={chat} />}
    </section>
  )
}
