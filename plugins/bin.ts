#!/usr/bin/env node
import { auditExport, auditVerify } from '../src/cli/audit.js'
import { check } from '../src/cli/check.js'
import type { Command } from '../src/cli/command.js'
import { runCommandLine } from '../src/cli/command-line.js'
import { dialogsExport, dialogsImport } from '../src/cli/dialogs.js'
import { migrate } from '../src/cli/migrate.js'
import { roles } from '../src/cli/roles.js'
import { openapi } from './openapi/command.js'

const COMMANDS: Record<string, Command> = {
  check,
  migrate,
  roles,
  'audit verify': auditVerify,
  'audit export': auditExport,
  'dialogs import': dialogsImport,
  'dialogs export': dialogsExport,
  openapi
}

const code = await runCommandLine(COMMANDS, process.argv.slice(2), process)
// A --config module may hold connections of its own open, so exit once the output is written or has failed.
process.stdout.write('', () => process.stderr.write('', () => setImmediate(() => process.exit(code))))
