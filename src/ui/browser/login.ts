/** Where in `sessionStorage` a host without cookies leaves the login token. */
export const TOKEN_KEY = 'toolgate:token'

/**
 * The host's login page, told where to send the user afterwards and whether to ask for the password again.
 * The fragment goes along only if it is given: on a host's own page it may hold a credential.
 */
export function loginLink(loginUrl: string | null, stepUp: boolean, fragment = ''): string | undefined {
  if (!loginUrl) return undefined
  const url = new URL(loginUrl, location.href)
  const here = location.pathname + location.search + fragment
  url.searchParams.set('returnTo', url.origin === location.origin ? here : location.origin + here)
  if (stepUp) url.searchParams.set('prompt', 'login')
  return url.href
}
