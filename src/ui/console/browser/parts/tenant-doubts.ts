import type { TenantDoubts } from '../../../../contract/common.js'

/** What to say of a change that was made in a tenant which may be mistyped. */
export const tenantDoubts = (
  tenant: string | undefined,
  { unknownTenant, similarTenants = [] }: TenantDoubts
): string[] => [
  ...(unknownTenant ? [`No tenant “${tenant}” has been seen, so this affects nobody now.`] : []),
  ...similarTenants.map((other) => `The tenant “${other}” is another one, and is not affected.`)
]
