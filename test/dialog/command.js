import { Writable } from 'node:stream'
import { runCommandLine } from '#dist/src/cli/command-line'
import { dialogsExport, dialogsImport } from '#dist/src/cli/dialogs'
import { roles } from '#dist/src/cli/roles'

const COMMANDS = { 'dialogs import': dialogsImport, 'dialogs export': dialogsExport, roles }

/** Runs a command in this process, on a test's storage options. Resolves to `{ code, stdout, stderr }`. */
export async function run({ database, dataDir, secret }, ...args) {
  const text = { stdout: '', stderr: '' }
  const into = (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        text[name] += chunk
        done()
      }
    })
  const terminal = {
    env: { DATABASE_URL: database, TOOLGATE_SECRET: secret },
    stdout: into('stdout'),
    stderr: into('stderr')
  }
  const code = await runCommandLine(COMMANDS, dataDir ? [...args, '--data-dir', dataDir] : args, terminal)
  return { code, ...text }
}
