import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

const root = join(import.meta.dirname, '../..')

/** Lints OpenAPI documents, given by name, with Redocly's strict rules and no network. Resolves to one line per problem. */
export async function lint(documents) {
  const cwd = mkdtempSync(join(tmpdir(), 'toolgate-lint-'))
  const files = Object.entries(documents).map(([name, document]) => {
    writeFileSync(join(cwd, `${name}.json`), JSON.stringify(document, null, 2))
    return `${name}.json`
  })
  const cli = [join(root, 'node_modules/@redocly/cli/bin/cli.js'), 'lint', '--format', 'stylish']
  const env = { REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true', NO_COLOR: '1' }
  try {
    await promisify(execFile)(process.execPath, [...cli, '--config', join(root, '.config/redocly.yaml'), ...files], {
      cwd,
      env
    })
    return []
  } catch ({ stdout, message }) {
    return (stdout || message).trim().split('\n')
  } finally {
    rmSync(cwd, { recursive: true })
  }
}
