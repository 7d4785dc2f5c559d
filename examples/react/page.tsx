import { useChat } from '@ai-sdk/react'
import { DefaultChatTransport } from 'ai'
import { actionIdsIn } from 'fastify-toolgate/react'
import { type ReactNode, useEffect, useState } from 'react'
import { createRoot } from 'react-dom/client'
import type { Keeper, Message } from './chat-routes.ts'

const { id, keeper }: { id: string; keeper: Keeper } = await (await fetch('/chats', { method: 'POST' })).json()
const transport = new DefaultChatTransport<Message>({
  prepareSendMessagesRequest: ({ messages }) => ({
    body: { id, messages: keeper === 'server' ? messages.slice(-1) : messages }
  })
})

function Transcript({ messages, onSettled }: { messages: Message[]; onSettled: () => void }): ReactNode {
  const parts = messages.flatMap(({ role, parts }) => parts.map((part) => ({ role, part, actions: actionIdsIn(part) })))
  const firstWith = (actionId: string): number => parts.findIndex(({ actions }) => actions.includes(actionId))
  return parts.flatMap(({ role, part, actions }, index) => {
    if (part.type === 'text') {
      return (
        <p key={index} className={role}>
          {role === 'user' ? <b>{part.text}</b> : part.text}
        </p>
      )
    }
    return actions
      .filter((actionId) => firstWith(actionId) === index)
      .map((actionId) => (
        <toolgate-confirm
          key={actionId}
          action-id={actionId}
          ontoolgate:settled={({ detail }) => !['superseded', 'withdrawn'].includes(detail.status) && onSettled()}
        />
      ))
  })
}

function Chat(): ReactNode {
  const { messages, status, error, sendMessage, regenerate, stop } = useChat<Message>({ id, transport })
  const isBusy = status === 'submitted' || status === 'streaming'
  // A card may settle while the model is still answering. The event is only a signal: the server asks the gate.
  const [hasNews, setHasNews] = useState(false)
  useEffect(() => {
    if (!hasNews || isBusy) return
    setHasNews(false)
    void sendMessage()
  }, [hasNews, isBusy, sendMessage])

  return (
    <>
      <Transcript messages={messages} onSettled={() => setHasNews(true)} />
      {error && <p role="alert">The reply failed. Press Regenerate.</p>}
      <form action={(form) => void sendMessage({ text: form.get('text') as string })}>
        <input name="text" aria-label="Message" required />
        <button disabled={isBusy}>Send</button>
        <button type="button" disabled={isBusy || messages.length === 0} onClick={() => void regenerate()}>
          Regenerate
        </button>
        <button type="button" disabled={!isBusy} onClick={() => void stop()}>
          Stop
        </button>
      </form>
    </>
  )
}

createRoot(document.querySelector('main')!).render(<Chat />)
