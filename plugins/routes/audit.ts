import { Readable } from 'node:stream'
import { exportAsStaff, verifyAsStaff } from '../../src/audit/audit-as-staff.js'
import { EXPORT_TYPES } from '../../src/audit/export-audit.js'
import { readAudit } from '../../src/audit/read-audit.js'
import { readRuleBooks } from '../../src/audit/rule-books.js'
import { readCalls } from '../../src/audit/statistics/calls.js'
import { readShadowReport, readStatistics } from '../../src/audit/statistics/reports.js'
import * as contract from '../../src/contract/audit.js'
import * as statistics from '../../src/contract/statistics.js'
import { knownTenantFor } from '../../src/identity/tenants.js'
import { findInLogs } from '../../src/staff/find-in-logs.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

export function auditRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, statistics, {
    getStatistics: async ({ staff, query }) =>
      readStatistics(gate, await knownTenantFor(gate, staff, query.tenantId), query),
    listCalls: async ({ staff, query }) => readCalls(gate, await knownTenantFor(gate, staff, query.tenantId), query),
    getShadowReport: async ({ staff, query }) =>
      readShadowReport(gate, await knownTenantFor(gate, staff, query.tenantId), query)
  })
  serve(mount, contract, {
    listAudit: ({ staff, query }) => readAudit(gate, staff.tenant, query),
    listRuleBooks: async ({ query }) => ({ items: await readRuleBooks(gate, query) }),
    findStaff: async ({ staff, body }) => ({ staff: await findInLogs(gate, staff.tenant, body.staff) }),
    verifyAudit: ({ staff, query }) => verifyAsStaff(gate, staff, query.head),
    exportAudit: async ({ staff, query: { format = 'jsonl', ...filter }, reply }) => {
      const chunks = await exportAsStaff(gate, staff, filter, format)
      return reply
        .header('content-type', `${EXPORT_TYPES[format]}; charset=utf-8`)
        .header('content-disposition', `attachment; filename="audit.${format}"`)
        .header('cache-control', 'no-store')
        .send(Readable.from(chunks, { objectMode: false }))
    }
  })
}
