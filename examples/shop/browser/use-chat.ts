import { useEffect, useRef, useState } from 'preact/hooks'
import type { ChatView } from '../chat/routes.js'
import { api, Gone, RETRY_MS } from './api.js'

export type Act = (work?: () => Promise<unknown>) => Promise<void>

export interface ChatState {
  view: ChatView | undefined
  locale: string
  /** A guest's right to confirm and undo, the current session's last. They stay in this tab, and the model never gets them. */
  visitorTokens: string[]
  busy: boolean
  restart: () => Promise<void>
  setLocale: (locale: string) => Promise<void>
  send: (what: 'play' | 'messages' | 'answer' | 'updates', body?: object) => Promise<void>
}

interface Saved {
  id?: string
  locale: string
  visitorTokens?: string[]
  /** Something has been said in it. */
  used?: boolean
}

/** Staff can also join unasked, such as after an unknown outcome, so the page always listens. */
const LISTEN_MS = { open: 2000, taken: 2000, closed: 15_000 }
const GUEST = 'chat:'
/** A guest's session ends after a quarter of an hour of silence, but its token still opens its receipts. */
const KEPT_TOKENS = 3
const read = (key: string): Saved => JSON.parse(sessionStorage.getItem(key) ?? '{"locale":"en"}')
const save = (key: string, saved: Saved): void => sessionStorage.setItem(key, JSON.stringify(saved))

function unlessGone(error: unknown): undefined {
  if (!(error instanceof Gone)) throw error
}

/** What this tab's guest began goes on as the user's. The gate refuses that for a user of another branch. */
async function bringGuestChat(key: string): Promise<void> {
  const { id, locale, visitorTokens, used } = read(GUEST)
  if (key === GUEST || !used) return
  await api('POST', `/chats/${id}/login`, { visitorToken: visitorTokens?.at(-1) })
  save(key, { id, locale })
  sessionStorage.removeItem(GUEST)
}

/** One chat for each account in this tab, so that it is still there after a reload or a spell as staff. */
export function useChat(userId: string | undefined, act: Act): ChatState {
  const [shown, setShown] = useState<ChatView>()
  const [pending, setPending] = useState(0)
  const key = `${GUEST}${userId ?? ''}`
  const current = useRef(key)
  current.current = key
  const { id, locale, visitorTokens = [] } = read(key)
  const view = shown?.id === id ? shown : undefined

  // A slow answer must not replace the chat that has been opened since, or a later state of the same one.
  function show(answer: ChatView): void {
    const saved = read(current.current)
    if (saved.id !== answer.id) return
    if (answer.entries.length > 0) save(current.current, { ...saved, used: true })
    setShown((old) => (old?.id === answer.id && old.entries.length > answer.entries.length ? old : answer))
  }

  /** `answer` is a chat that has just begun. */
  function begin(answer: ChatView): ChatView {
    const saved = read(key)
    const visitorTokens = [...(saved.visitorTokens ?? []), ...(answer.visitorToken ? [answer.visitorToken] : [])]
    save(key, { ...saved, id: answer.id, visitorTokens: visitorTokens.slice(-KEPT_TOKENS) })
    return answer
  }
  const open = (): Promise<ChatView> => api<ChatView>('POST', '/chats', { locale: read(key).locale }).then(begin)

  const restart = (): Promise<void> =>
    act(async () => {
      const next = userId ? undefined : await api<ChatView>('POST', `/chats/${id}/next`).then(begin, unlessGone)
      show(next ?? (await open()))
    })

  const setLocale = (locale: string): Promise<void> =>
    act(async () => {
      const answer = await api<ChatView>('PUT', `/chats/${id}/locale`, { locale })
      save(key, { ...read(key), locale })
      show(answer)
    })

  /** Only a chat that has ended is replaced. After any other failure the page asks for it again. */
  async function resume(): Promise<void> {
    if (current.current !== key) return
    try {
      await bringGuestChat(key).catch(unlessGone)
      const saved = read(key)
      const found = saved.id ? await api<ChatView>('GET', `/chats/${saved.id}`).catch(unlessGone) : undefined
      show(found ?? (await open()))
      if (found) void post(found.id, found.unanswered ? 'answer' : 'updates')
    } catch (error) {
      setTimeout(() => act(resume), RETRY_MS)
      throw error
    }
  }
  useEffect(() => void act(resume), [key])

  useEffect(() => {
    if (!view?.entries.length || pending > 0) return
    const listen = (): void =>
      void (document.hidden || api<ChatView>('POST', `/chats/${view.id}/updates`).then(show, () => {}))
    const timer = setInterval(listen, LISTEN_MS[view.handoff ?? 'closed'])
    return () => clearInterval(timer)
  }, [view, pending])

  const post = (chatId: string, what: string, body?: object): Promise<void> =>
    act(async () => {
      const step = what === 'updates' ? 0 : 1
      setPending((count) => count + step)
      try {
        show(await api('POST', `/chats/${chatId}/${what}`, body))
      } catch (error) {
        // A turn that failed may still have added lines.
        await api<ChatView>('GET', `/chats/${chatId}`).then(show, () => {})
        throw error
      } finally {
        setPending((count) => count - step)
        for (const card of document.querySelectorAll('toolgate-confirm')) void card.refresh()
      }
    })
  const send: ChatState['send'] = async (what, body) => view && post(view.id, what, body)

  return { view, locale, visitorTokens, busy: pending > 0 || !view, restart, setLocale, send }
}
