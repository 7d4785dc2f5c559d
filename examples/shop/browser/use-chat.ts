import { useEffect, useRef, useState } from 'preact/hooks'
import type { ChatView } from '../chat/routes.js'
import { api } from './api.js'

export type Act = (work?: () => Promise<unknown>) => Promise<void>

export interface ChatState {
  view: ChatView | undefined
  locale: string
  busy: boolean
  restart: (locale: string) => Promise<void>
  send: (what: 'play' | 'messages' | 'updates', body?: object) => Promise<void>
}

/** One chat for each account in this tab, so that it is still there after a reload or a spell as staff. */
export function useChat(userId: string | undefined, act: Act): ChatState {
  const [view, setView] = useState<ChatView>()
  const [pending, setPending] = useState(0)
  const key = `chat:${userId ?? ''}`
  const current = useRef(key)
  current.current = key
  const saved: { id?: string; locale: string } = JSON.parse(sessionStorage.getItem(key) ?? '{"locale":"en"}')

  // A slow answer must not replace the chat that has been opened since.
  function show(answer: ChatView): void {
    if (JSON.parse(sessionStorage.getItem(current.current) ?? '{}').id === answer.id) setView(answer)
  }

  const restart = (locale: string): Promise<void> =>
    act(async () => {
      const answer = await api<ChatView>('POST', '/chats', { locale })
      sessionStorage.setItem(key, JSON.stringify({ id: answer.id, locale }))
      show(answer)
    })

  useEffect(() => {
    setView(undefined)
    if (saved.id) api<ChatView>('GET', `/chats/${saved.id}`).then(show, () => restart(saved.locale))
    else void restart(saved.locale)
  }, [key])

  const send: ChatState['send'] = (what, body) =>
    act(async () => {
      if (!view) return
      const step = what === 'updates' ? 0 : 1
      setPending((count) => count + step)
      try {
        show(await api('POST', `/chats/${view.id}/${what}`, body))
      } finally {
        setPending((count) => count - step)
        void document.querySelector('toolgate-confirm')?.refresh()
      }
    })

  return { view, locale: saved.locale, busy: pending > 0 || !view, restart, send }
}
