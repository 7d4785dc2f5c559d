#!/usr/bin/env node
import { auditExport, auditVerify } from '../src/cli/audit.js'
import type { Command } from '../src/cli/command.js'
import { runCommandLine } from '../src/cli/command-line.js'
import { migrate } from '../src/cli/migrate.js'
import { openapi } from './openapi/command.js'

const COMMANDS: Record<string, Command> = {
  migrate,
  'audit verify': auditVerify,
  'audit export': auditExport,
  openapi
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})
const code = await runCommandLine(COMMANDS, process.argv.slice(2), process)
// A --config module may hold connections of its own open, so exit once the output is written.
process.stdout.write('', () => process.stderr.write('', () => process.exit(code)))
