import { readRetention } from '../../db/queries/retention.js'
import { ANALYTICS_VIEWS, applyRoles, listTables, roleStatements } from '../../db/queries/roles.js'
import { ensure, ensurePositive } from '../base/checks.js'
import { DEFAULT_RETENTION } from '../base/settings.js'
import type { Command } from './command.js'
import { loadConfig } from './command-config.js'
import { STORAGE_FLAGS, withDatabase } from './command-storage.js'

const MAX_ROLE_BYTES = 63

export const roles: Command = {
  summary: 'Set up least-privilege PostgreSQL roles for the app and for analytics',
  flags: {
    app: { value: 'role', help: 'The role that the app connects as; <name>_app by default' },
    analytics: { value: 'role', help: 'The role that sees only the analytics views; <name>_analytics by default' },
    'audit-days': {
      value: 'days',
      help: 'The app’s role can drop no younger audit; by default its `retention.auditDays`'
    },
    print: { help: 'Print the SQL instead of running it' },
    ...STORAGE_FLAGS
  },
  run: (invocation) =>
    withDatabase(invocation, async (db) => {
      const { flags, switches, print } = invocation
      ensure(!db.embedded, 'the embedded database has no roles. Set DATABASE_URL or --database.')
      const { app = `${db.name}_app`, analytics = `${db.name}_analytics` } = flags
      ensure(app !== analytics, '--app and --analytics must be two roles.')
      for (const role of [app, analytics])
        ensure(
          Buffer.byteLength(role) <= MAX_ROLE_BYTES && role !== 'public',
          `"${role}" cannot be the name of a role.`
        )
      const given = flags['audit-days'] && (Number(flags['audit-days']) || flags['audit-days'])
      const configured = flags.config ? (await loadConfig(invocation)).retention?.auditDays : undefined
      ensure(
        (await listTables(db)).includes('retention'),
        `the schema "${db.name}" is not set up. Run \`toolgate migrate\` first.`
      )
      const { floor, days } = (await readRetention(db)).audit
      // The app itself writes `days`, so it never lowers a floor that has been set.
      const auditDays = given ?? configured ?? (floor || days) ?? DEFAULT_RETENTION.auditDays
      ensurePositive(auditDays, '--audit-days', 18_000)
      const plan = { app, analytics, auditDays: Number(auditDays) }
      if (switches.has('print')) return print((await roleStatements(db, plan)).map((line) => `${line};`).join('\n'))

      const statements = await applyRoles(db, plan)
      print(`${app} runs the app. It cannot change audit rows, nor drop any younger than ${auditDays} days.`)
      print(`${analytics} reads only ${ANALYTICS_VIEWS.map((view) => `${db.name}.${view}`).join(' and ')}.`)
      if (statements.some((line) => line.startsWith('CREATE ROLE')))
        print('A new role has no password yet. Set one in psql with: \\password <role>')
    })
}
