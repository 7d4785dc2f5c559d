import './styles/base.css'
import './styles/shell.css'
import './styles/parts.css'
import './styles/charts.css'
import './styles/timeline.css'
import { render, type VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { api, Refusal, SIGNED_OUT } from './api.js'
import { Loaded, useLoad } from './parts/load.js'
import { Shell } from './shell.js'
import { SignIn } from './views/sign-in.js'

function Console(): VNode {
  const me = useLoad(() => api('GET /staff/me'))
  const [lapsed, setLapsed] = useState<Refusal | undefined>(undefined)
  useLayoutEffect(() => addEventListener(SIGNED_OUT, (event) => setLapsed((event as CustomEvent<Refusal>).detail)), [])
  const refusal = lapsed ?? (me.error instanceof Refusal && me.error.problem.status === 403 ? me.error : undefined)
  if (refusal) return <SignIn refusal={refusal} wasIn={me.data !== undefined} />
  if (me.data) return <Shell me={me.data} />
  return (
    <main class="alone">
      <h1 class="unseen">Staff console</h1>
      <Loaded from={me}>{() => null}</Loaded>
    </main>
  )
}

render(<Console />, document.getElementById('console') as HTMLElement)
