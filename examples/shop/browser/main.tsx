import './styles/base.css'
import './styles/orders.css'
import './styles/chat.css'
import './styles/play.css'
import { render } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Storefront } from '../storefront.js'
import { api, RETRY_MS } from './api.js'
import { ChatPanel } from './chat-panel.js'
import { Orders } from './orders.js'
import { PlayPanel } from './play-panel.js'
import { SignIn, type SignInPurpose } from './sign-in.js'
import { useChat } from './use-chat.js'

// The gate sends people to /login from the console and from the card's own page.
const query = new URLSearchParams(location.search)
const returnTo = new URL(query.get('returnTo') ?? '/', location.origin)
const arrival = location.pathname !== '/login' ? undefined : query.get('prompt') === 'login' ? 'again' : 'choose'

function Page({ initial }: { initial: Storefront }) {
  const [shop, setShop] = useState(initial)
  const [purpose, setPurpose] = useState<SignInPurpose | undefined>(arrival)
  const [error, setError] = useState('')
  const { user } = shop

  const asked = useRef(0)
  async function refresh(): Promise<void> {
    const place = ++asked.current
    const answer = await api<Storefront>('GET', '/storefront')
    if (place === asked.current) setShop(answer)
  }

  /** Runs something that may change the shop and, even if that fails, shows the shop as it is. */
  async function act(work?: () => Promise<unknown>): Promise<void> {
    let message = ''
    const note = (failure: Error): void => void (message ||= failure.message)
    await work?.().catch(note)
    await refresh().catch(note)
    setError(message)
  }
  const chat = useChat(user?.userId, act)

  // Tabs share the login, and another one may have changed it.
  useEffect(() => addEventListener('focus', () => void act()), [])

  async function signIn(userId: string, remembered: boolean): Promise<void> {
    await act(() => api('POST', '/login', { userId, remembered }))
    if (arrival) return location.replace(returnTo.origin === location.origin ? returnTo.href : '/')
    setPurpose(undefined)
    await document.querySelector('toolgate-confirm')?.refresh()
  }

  return (
    <>
      <header class="top">
        <h1>
          Fern &amp; Flint <small>a demo shop behind fastify-toolgate</small>
        </h1>
        <nav aria-label="Site">
          <a href="/ai/docs">API</a>
          <a href="/ai/console">Staff console</a>
          <button type="button" class={user ? '' : 'primary'} onClick={() => setPurpose('choose')}>
            {user ? `${user.name} · Switch` : 'Sign in'}
          </button>
        </nav>
      </header>
      <main>
        <ChatPanel
          key={user?.userId ?? ''}
          shop={shop}
          chat={chat}
          error={error}
          onChange={() => refresh().catch(() => {})}
          onStepUp={() => setPurpose('again')}
        />
        <PlayPanel shop={shop} chat={chat} />
        <Orders shop={shop} act={act} onSignIn={() => setPurpose('choose')} />
      </main>
      {purpose && (
        <SignIn
          shop={shop}
          purpose={purpose}
          onSignIn={signIn}
          onSignOut={() => act(() => api('DELETE', '/login'))}
          onClose={() => setPurpose(undefined)}
        />
      )}
    </>
  )
}

function start(): void {
  api<Storefront>('GET', '/storefront').then(
    (initial) => render(<Page initial={initial} />, document.body),
    (error: Error) => {
      render(<p role="alert">{error.message}</p>, document.body)
      setTimeout(start, RETRY_MS)
    }
  )
}
start()
