import { type AuditQuery, auditFilter } from '../../db/queries/audit.js'
import { streamAudit } from '../../db/queries/audit-stream.js'
import { AuditEntry } from '../contract/audit.js'
import { encodeRules } from '../state/applied-rules.js'
import type { Storage } from '../state/storage.js'
import { toAuditEntries } from './read-audit.js'

export const EXPORT_TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv' } as const
export type ExportFormat = keyof typeof EXPORT_TYPES

const COLUMNS = Object.keys(AuditEntry.properties).filter((name) => name !== 'staffUserId') as (keyof AuditEntry)[]

/** A formula's first character, wherever a cell could begin: some spreadsheets split at semicolons or tabs instead. */
const FORMULA = /(^|[;\t\r\n])([ "\p{Zs}]*[=+\-@＝＋－＠])/gu

export function csvCell(value: string | number | undefined): string {
  if (typeof value !== 'string') return String(value ?? '')
  const text = value.replace(FORMULA, "$1'$2")
  return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

const LINE: Record<ExportFormat, (entry: AuditEntry) => string> = {
  jsonl: (entry) => `${JSON.stringify(entry)}\n`,
  csv: (entry) => {
    const flat = { ...entry, rules: encodeRules(entry.rules ?? []), invalidFields: entry.invalidFields?.join(' ') }
    return `${COLUMNS.map((column) => csvCell(flat[column])).join(',')}\r\n`
  }
}

/** The rows that match, oldest first, in chunks of text. It reads on only as fast as they are taken. */
export async function* exportAudit(storage: Storage, query: AuditQuery, format: ExportFormat): AsyncGenerator<string> {
  if (format === 'csv') yield `${COLUMNS.join(',')}\r\n`
  for await (const rows of streamAudit(storage.db, auditFilter(storage.db, query))) {
    yield (await toAuditEntries(storage, rows)).map(LINE[format]).join('')
  }
}
