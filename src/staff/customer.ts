import type { ActionServices } from '../actions/services.js'
import { ensure } from '../base/checks.js'
import { present } from '../base/refusal.js'
import type { Customer } from '../contract/common.js'
import { askHost } from '../identity/access.js'
import { identityOf } from '../identity/subject.js'

/** The console makes a link of it. */
const LINK = /^(?:https?:\/\/|\/(?![/\\]))\S*$/i

/** Whose request it is, for the member of staff who works on it. Nothing for a visitor. */
export async function customerOf(
  gate: ActionServices,
  tenant: string,
  actor: string
): Promise<{ userId?: string; customer?: Customer }> {
  const principal = (await identityOf(gate, tenant, actor))?.principal
  if (!principal) return {}
  const { userId, tenantId } = principal
  try {
    const { name, url } = (await askHost(() => gate.settings.customer?.(userId, tenantId))) ?? {}
    ensure(typeof (name ?? '') === 'string', '`customer` must give `name` as text')
    ensure(url == null || LINK.test(url), '`customer` must give `url` as an http(s) URL or a path')
    return { userId, ...((name ?? url) && { customer: present({ name, url }) }) }
  } catch (error) {
    // The customer can be helped without their name.
    gate.report(error, 'customer')
    return { userId }
  }
}
