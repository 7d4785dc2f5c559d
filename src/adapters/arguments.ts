// Checks of what a host's own code passes in.
import { explaining } from '../base/checks.js'
import { type Principal, toPrincipal } from '../base/principal.js'

export const principalFrom = (given: Principal): Principal =>
  explaining('the principal', () => toPrincipal(given ?? {}))
