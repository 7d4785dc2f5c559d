import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Account } from '../accounts.js'
import type { Storefront } from '../storefront.js'

/** `again` is the gate's `prompt=login`: it wants a fresh login, or another account than the present one. */
export type SignInPurpose = 'choose' | 'again'

interface Props {
  shop: Storefront
  purpose: SignInPurpose
  onSignIn: (userId: string, remembered: boolean) => void
  onSignOut: () => void
  onClose: () => void
}

export function SignIn({ shop: { user, accounts }, purpose, onSignIn, onSignOut, onClose }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => dialog.current?.showModal(), [])
  const again = purpose === 'again' && user
  const others = accounts.filter(({ userId }) => !again || userId !== again.userId)

  const choices = (heading: string, list: Account[]) => (
    <>
      <h3>{heading}</h3>
      <div class="scenes">
        {list.map(({ userId, name, about, tenantId }) => (
          <button type="submit" onClick={() => onSignIn(userId, !again)}>
            {name} <small>{`${about} · ${tenantId}`}</small>
          </button>
        ))}
      </div>
    </>
  )

  return (
    <dialog ref={dialog} class="panel" aria-labelledby="sign-in" onClose={onClose}>
      <form method="dialog">
        <h2 id="sign-in">{again ? 'Sign in again' : 'Sign in'}</h2>
        {again ? (
          <>
            <p>This needs a fresh login, or another account. A real shop would ask for your password here.</p>
            <button type="submit" class="primary" onClick={() => onSignIn(again.userId, false)}>
              Sign in again as {again.name}
            </button>
          </>
        ) : (
          <p>These are demo accounts, with no passwords. Each branch is a tenant.</p>
        )}
        {choices(
          'Customers',
          others.filter((account) => account.roles.length === 0)
        )}
        {choices(
          'Staff',
          others.filter((account) => account.roles.length > 0)
        )}
        <footer>
          {user && !again && (
            <button type="submit" onClick={onSignOut}>
              Sign out
            </button>
          )}
          <button type="submit">Close</button>
        </footer>
      </form>
    </dialog>
  )
}
