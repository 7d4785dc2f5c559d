/** The host's login page, told where to send the user afterwards and whether to ask for the password again. */
export function loginLink(loginUrl: string | null, stepUp: boolean): string | undefined {
  if (!loginUrl) return undefined
  const url = new URL(loginUrl, location.href)
  const here = location.pathname + location.search
  url.searchParams.set('returnTo', url.origin === location.origin ? here : location.origin + here)
  if (stepUp) url.searchParams.set('prompt', 'login')
  return url.href
}
