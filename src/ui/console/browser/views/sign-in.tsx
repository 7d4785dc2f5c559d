import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { loginLink, TOKEN_KEY } from '../../../browser/login.js'
import type { Values } from '../address.js'
import type { Refusal } from '../api.js'
import { Field, Form } from '../parts/form.js'
import { Icon } from '../parts/icon.js'
import { Note } from '../parts/layout.js'
import { Text } from '../parts/text.js'

function signIn({ token = '' }: Values): void {
  // Tokens get copied with their header, their quotes or a terminal's line breaks.
  const bare = token.replace(/^["']?(authorization:\s*)?bearer\s+/i, '').replace(/["'\s]/g, '')
  if (!/^[!-~]+$/.test(bare)) throw new Error('That is not a whole token: it holds characters that no token has.')
  sessionStorage.setItem(TOKEN_KEY, bare)
  // A fresh page keeps nothing that the last person looked up.
  location.reload()
}

export function SignIn({ refusal, wasIn }: { refusal: Refusal; wasIn: boolean }): VNode {
  const loginUrl = loginLink(document.body.dataset.loginUrl ?? null, false, location.hash)
  const [hadToken] = useState(() => sessionStorage.getItem(TOKEN_KEY) !== null)
  // Left in place, a refused token would hide the cookie that the host's login is about to set.
  useLayoutEffect(() => sessionStorage.removeItem(TOKEN_KEY), [])
  const noAccess = refusal.problem.status === 403
  return (
    <main class="alone">
      <div class="brand">
        <Icon name="gate" />
        <strong>Toolgate</strong> console
      </div>
      <div class="panel">
        <h1>Sign in</h1>
        {(noAccess || wasIn || hadToken) && (
          <Note tone="warn" role="alert">
            <strong>
              {noAccess ? 'This account has no staff access' : wasIn ? 'Your login has ended' : 'The token was refused'}
            </strong>
            <p>
              <Text>{refusal.message}</Text>
            </p>
          </Note>
        )}
        <p class="muted">
          The console uses your application’s own login.
          {!loginUrl && ' Sign in there and reload this page, or paste an access token.'}
        </p>
        {loginUrl && (
          <a class="button primary" href={loginUrl}>
            Go to the login page
          </a>
        )}
        <Form submit={signIn} buttons={<button class={loginUrl ? '' : 'primary'}>Sign in with the token</button>}>
          <Field label="Access token" name="token" type="password" hint="Kept in this tab only." required wide />
        </Form>
      </div>
    </main>
  )
}
