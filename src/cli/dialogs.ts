import { createReadStream, createWriteStream, statSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { pipeline } from 'node:stream/promises'
import { ensure } from '../base/checks.js'
import { Turn } from '../contract/dialog.js'
import { recordAccess } from '../dialog/access-log.js'
import { exportDialogs } from '../dialog/export.js'
import { FIELDS } from '../dialog/import/fields.js'
import { importDialogs } from '../dialog/import/index.js'
import type { RecordOptions, Report } from '../dialog/import/record.js'
import { OFFSET } from '../dialog/import/timestamp.js'
import { type Command, EXIT, type Invocation } from './command.js'
import { STORAGE_FLAGS, withStorage } from './command-storage.js'
import { openContext, readTenant, TENANT_FLAGS } from './dialogs-context.js'
import { counted, ImportReport, progressTo } from './dialogs-report.js'
import { PERIOD_FLAGS, readPeriod } from './period.js'

/** `a=b,c=d`. */
function readPairs(flag: string, value: string | undefined, example: string): [string, string][] {
  const pairs = (value?.split(',') ?? []).map((pair) => pair.split('=').map((side) => side.trim()))
  ensure(
    pairs.every((sides) => sides.length === 2 && sides.every(Boolean)),
    `--${flag} takes pairs such as ${example}.`
  )
  return pairs as [string, string][]
}

function ensureAmong(known: readonly string[], flag: string, word: string, side: string): void {
  ensure(
    known.includes(word),
    `--${flag} has "${word}" on the ${side} of =, where one of these belongs: ${known.join(', ')}.`
  )
}

function readMaps(flags: Invocation['flags']): Pick<RecordOptions, 'fields' | 'roles'> {
  const fields = readPairs('fields', flags.fields, 'text=body.plain,ts=sent')
  for (const [field] of fields) ensureAmong(FIELDS, 'fields', field, 'left')
  const roles = readPairs('roles', flags.roles, 'agent=assistant,lead=user')
  for (const [, role] of roles) ensureAmong(Turn.properties.role.enum as string[], 'roles', role, 'right')
  return { fields: Object.fromEntries(fields), roles: new Map(roles.map(([word, role]) => [word.toLowerCase(), role])) }
}

export const dialogsImport: Command = {
  summary: 'Redact and store dialogs from a JSON or JSON Lines file, or from standard input with -',
  operands: ['file'],
  flags: {
    ...TENANT_FLAGS,
    offset: { value: 'zone', help: 'The UTC offset of times that state none: Z or +02:00' },
    fields: { value: 'pairs', help: 'Where the file has a field: text=body.plain,ts=sent' },
    roles: { value: 'pairs', help: 'What its words for roles mean: agent=assistant. * is every other word' },
    'built-in-rules': { help: 'Redact without the app’s own `dialog` options' },
    ...STORAGE_FLAGS
  },
  async run(invocation) {
    const { flags, switches, operands, print, warn } = invocation
    const file = operands[0] as string
    const { offset } = flags
    ensure(offset === undefined || OFFSET.test(offset), '--offset must be Z, or hours and minutes such as +02:00.')
    const maps = readMaps(flags)
    const stats = file === '-' ? undefined : statSync(file, { throwIfNoEntry: false })
    ensure(file === '-' || (stats && !stats.isDirectory()), `there is no file ${file}.`)
    return withStorage(invocation, 'write', async (storage) => {
      const tenant = await readTenant(storage, invocation)
      const importer = await openContext(storage, invocation)
      ensure(
        !importer.lacksRules || switches.has('built-in-rules'),
        'the app adds its own rules to the redactor. Give --config with its options, or --built-in-rules to do without.'
      )
      const report = new ImportReport(warn)
      const progress = progressTo(warn)
      const ignore = (field: string): void =>
        report.ignore(field, (name) => JSON.stringify(importer.redact(name).slice(0, 60)))
      const input = stats ? createReadStream(file) : process.stdin
      async function* chunks(): AsyncGenerator<Buffer> {
        let bytes = 0
        for await (const chunk of input as AsyncIterable<Buffer>) {
          bytes += chunk.length
          progress(`Read ${Math.floor(bytes / 2 ** 20)} MiB so far.`)
          yield chunk
        }
      }
      const count: Report = (place, result) => {
        report.add(place, result)
        if (typeof result === 'string') progress(`${report.toString()} so far.`)
      }
      try {
        await importDialogs(importer, chunks(), { tenant, offset, ...maps, ignore, report: count })
      } catch (error) {
        warn(`${report.toString()}, and then stopped. Run it again to go on: nothing is stored twice.`)
        throw error
      }
      report.finish()
      print(`${report.toString()}.`)
      return report.hasFaults ? EXIT.faultsFound : EXIT.ok
    })
  }
}

/** The file gets its name only once it is whole. */
async function writeWhole(file: string, text: AsyncIterable<string>): Promise<void> {
  const partial = `${file}.${process.pid}.partial`
  try {
    await pipeline(text, createWriteStream(partial, { flags: 'wx', mode: 0o600 }))
    await rename(partial, file)
  } finally {
    await rm(partial, { force: true })
  }
}

export const dialogsExport: Command = {
  summary: 'Write the redacted dialogs as JSON Lines, to a new file or to standard output',
  operands: ['file?'],
  flags: {
    reason: { value: 'text', required: true, help: 'Why. It goes into the access log' },
    ...TENANT_FLAGS,
    ...PERIOD_FLAGS,
    ...STORAGE_FLAGS
  },
  async run(invocation) {
    const { flags, operands, stdout, warn } = invocation
    const file = operands[0] === '-' ? undefined : operands[0]
    const reason = (flags.reason as string).trim()
    ensure(reason.length >= 3 && reason.length <= 500, '--reason must have 3 to 500 characters.')
    const { from, to = Date.UTC(9999, 0) } = readPeriod(invocation)
    ensure(!file || !statSync(file, { throwIfNoEntry: false }), `${file} exists already.`)
    await withStorage(invocation, 'read', async (storage) => {
      const tenant = await readTenant(storage, invocation)
      const logs = await openContext(storage, invocation)
      await recordAccess(logs, { tenant }, { access: 'dialog_export', reason, found: true })
      const progress = progressTo(warn)
      let turns = 0
      async function* text(): AsyncGenerator<string> {
        for await (const lines of exportDialogs(logs, { tenant, from, to })) {
          turns += lines.length
          progress(`Exported ${counted(turns, 'turn')} so far.`)
          if (lines.length > 0) yield `${lines.join('\n')}\n`
        }
      }
      await (file ? writeWhole(file, text()) : pipeline(text, stdout, { end: false }))
      warn(`Exported ${counted(turns, 'turn')}.`)
    })
  }
}
