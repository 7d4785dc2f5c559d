import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Storefront } from '../storefront.js'
import { words } from '../words.js'
import { ChatEntry } from './chat-entry.js'
import { Requests } from './requests.js'
import type { ChatState } from './use-chat.js'
import { type Outbox, useOutbox } from './use-outbox.js'

const LANGUAGES = { en: 'English', fi: 'Suomi', ru: 'Русский' }

interface Props {
  shop: Storefront
  chat: ChatState
  error: string
  /** An action has changed, so the orders may have. */
  onChange: () => void
  onStepUp: () => void
}

function Composer({ onSend }: { onSend: (text: string) => void }) {
  function submit(event: Event): void {
    event.preventDefault()
    const form = event.currentTarget as HTMLFormElement
    onSend(new FormData(form).get('text') as string)
    form.reset()
    // On a phone the chat fills the screen, once it has grown with its first message.
    requestAnimationFrame(() => form.closest('.chat')?.scrollIntoView({ block: 'nearest' }))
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
      <button type="submit" class="primary">
        Send
      </button>
    </form>
  )
}

function Unsent({ outbox }: { outbox: Outbox }) {
  if (outbox.messages.length === 0) return null
  return (
    <div class="entries unsent">
      {outbox.messages.map(({ text }) => (
        <ChatEntry entry={{ type: 'user', text }} />
      ))}
      {outbox.stuck && (
        <p class="stuck">
          Not sent yet.
          <button type="button" onClick={outbox.retry}>
            Send again
          </button>
          <button type="button" onClick={outbox.discard}>
            Discard
          </button>
        </p>
      )}
    </div>
  )
}

export function ChatPanel({ shop, chat, error, onChange, onStepUp }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null)
  const { view } = chat
  const withStaff = view?.handoff === 'taken'
  const outbox = useOutbox(`outbox:${shop.user?.userId ?? ''}`, chat)
  const say = words(chat.locale)
  const hasFailed = view?.unanswered && !chat.busy

  // The conversation keeps to its end, also when the cards take some of its room. Only this box ever scrolls for it.
  const scrollToEnd = (): void => scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
  useLayoutEffect(scrollToEnd, [view?.entries.length, outbox.messages.length, outbox.stuck, chat.busy])
  useLayoutEffect(() => {
    const observer = new ResizeObserver(scrollToEnd)
    observer.observe(scroller.current as Element)
    return () => observer.disconnect()
  }, [])

  return (
    <section class="panel chat" id="chat" aria-label="Chat">
      <header>
        <h2>{withStaff ? 'Our staff' : 'Assistant'}</h2>
        <select
          aria-label="Language of the cards"
          value={chat.locale}
          onChange={(event) => chat.setLocale(event.currentTarget.value)}
        >
          {Object.entries(LANGUAGES).map(([tag, name]) => (
            <option value={tag} lang={tag}>
              {name}
            </option>
          ))}
        </select>
        <button type="button" onClick={chat.restart}>
          New chat
        </button>
      </header>
      <div class="scroller" ref={scroller} tabindex={0} role="group" aria-label="Conversation">
        {view?.entries.length === 0 && outbox.messages.length === 0 && (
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
        <Unsent outbox={outbox} />
        {shop.model && view && !withStaff && chat.busy && !outbox.stuck && (
          <p class="thinking" role="status">
            Thinking…
          </p>
        )}
        {hasFailed && (
          <p class="stuck" role="alert" lang={chat.locale}>
            {say.noAnswer}
            <button type="button" onClick={() => chat.send('answer')}>
              {say.tryAgain}
            </button>
          </p>
        )}
      </div>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      <Requests
        tokens={shop.user ? [undefined] : chat.visitorTokens}
        locale={chat.locale}
        onChange={() => {
          onChange()
          void chat.send('updates')
        }}
        onStepUp={onStepUp}
      />
      {(shop.model || withStaff) && <Composer onSend={outbox.add} />}
    </section>
  )
}
