import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Account } from '../accounts.js'
import type { Storefront } from '../storefront.js'

/** `again` is a step-up: the same person proves that they are still there. */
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

  const choices = (heading: string, list: Account[]) => (
    <>
      <h3>{heading}</h3>
      <div class="scenes">
        {list.map(({ userId, name, about, tenantId }) => (
          <button type="submit" onClick={() => onSignIn(userId, true)}>
            {name} <small>{`${about} · ${tenantId}`}</small>
          </button>
        ))}
      </div>
    </>
  )

  return (
    <dialog ref={dialog} class="panel" aria-labelledby="sign-in" onClose={onClose}>
      <form method="dialog">
        <h2 id="sign-in">{again ? 'Is it still you?' : 'Sign in'}</h2>
        {again ? (
          <p>A large refund needs a login from the last five minutes. A real shop would ask for your password here.</p>
        ) : (
          <>
            <p>These are demo accounts, with no passwords. Each branch is a tenant.</p>
            {choices(
              'Customers',
              accounts.filter((account) => account.roles.length === 0)
            )}
            {choices(
              'Staff',
              accounts.filter((account) => account.roles.length > 0)
            )}
          </>
        )}
        <footer>
          {again && (
            <button type="submit" class="primary" onClick={() => onSignIn(again.userId, false)}>
              Sign in again as {again.name}
            </button>
          )}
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
