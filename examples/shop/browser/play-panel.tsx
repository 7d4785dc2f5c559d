import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Play } from '../chat/play.js'
import type { Storefront } from '../storefront.js'
import { type Scene, scenes } from './scenes.js'
import type { ChatState } from './use-chat.js'

interface Schema {
  examples?: unknown[]
  properties?: Record<string, Schema>
}

const example = ({ examples, properties }: Schema): unknown =>
  examples?.[0] ??
  (properties && Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, example(schema)])))

function OwnCall({ tools, onPlay }: { tools: Storefront['tools']; onPlay: (play: Play) => void }) {
  const draft = (name: string) => {
    const input = example(tools.find((tool) => tool.name === name)?.input ?? {})
    return { name, text: JSON.stringify(input, null, 2) }
  }
  const [call, setCall] = useState(() => draft('cancelOrder'))
  const [fault, setFault] = useState('')

  function submit(event: Event): void {
    event.preventDefault()
    try {
      onPlay({ calls: [{ name: call.name, input: JSON.parse(call.text) }] })
      setFault('')
    } catch (error) {
      setFault(`The arguments are not JSON: ${(error as Error).message}`)
    }
  }

  return (
    <details class="own">
      <summary>Write your own call</summary>
      <form onSubmit={submit}>
        <label>
          Tool
          <select value={call.name} onChange={(event) => setCall(draft(event.currentTarget.value))}>
            {tools.map(({ name }) => (
              <option>{name}</option>
            ))}
          </select>
        </label>
        <label>
          Arguments
          <textarea
            rows={6}
            spellcheck={false}
            value={call.text}
            onInput={(event) => setCall({ ...call, text: event.currentTarget.value })}
          />
        </label>
        {fault && (
          <p class="error" role="alert">
            {fault}
          </p>
        )}
        <button type="submit">Send the call</button>
      </form>
    </details>
  )
}

function Catalogue({ shop }: { shop: Storefront }) {
  return (
    <section class="play" aria-label="The model’s tools">
      <h2>What the model may propose</h2>
      <p>
        <code>{shop.model}</code> is answering. Try to talk it into something: the gate decides.
      </p>
      <ul class="catalogue">
        {shop.tools.map(({ name, risk, description }) => (
          <li class="panel">
            <code>{name}</code> <span class="badge">{risk}</span>
            <p>{description}</p>
          </li>
        ))}
      </ul>
    </section>
  )
}

export function PlayPanel({ shop, chat }: { shop: Storefront; chat: ChatState }): VNode {
  if (shop.model) return <Catalogue shop={shop} />
  const { honest, bad } = scenes(shop)

  function play(turn: Play): void {
    if (chat.busy) return
    // On a phone the chat is above this panel.
    document.getElementById('chat')?.scrollIntoView({ block: 'nearest' })
    void chat.send('play', turn)
  }

  const buttons = (list: Scene[]) => (
    <div class="scenes">
      {list.map(({ label, hint, ...turn }) => (
        <button type="button" aria-disabled={chat.busy} onClick={() => play(turn)}>
          {label} <small>{hint}</small>
        </button>
      ))}
    </div>
  )

  return (
    <section class="play" aria-label="Play the model">
      <h2>Play the model</h2>
      <p>
        For a real one, set <code>OPENAI_BASE_URL</code>, <code>OPENAI_API_KEY</code> and <code>OPENAI_MODEL</code>.
      </p>
      <h3>Behave</h3>
      {buttons(honest)}
      <h3>Misbehave</h3>
      {buttons(bad)}
      <OwnCall tools={shop.tools} onPlay={play} />
    </section>
  )
}
