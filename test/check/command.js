import { join } from 'node:path'
import { Writable } from 'node:stream'
import { openapi } from '#dist/plugins/openapi/command'
import { check } from '#dist/src/cli/check'
import { runCommandLine } from '#dist/src/cli/command-line'

export const SHOP_TOOLS = join(import.meta.dirname, 'shop-tools.js')

/** Runs `toolgate check` or `toolgate openapi` in this process. Resolves to `{ code, stdout, stderr }`. */
export async function runCommand(...args) {
  const written = { stdout: '', stderr: '' }
  const stream = (name) =>
    new Writable({
      decodeStrings: false,
      write(text, _encoding, done) {
        written[name] += text
        done()
      }
    })
  const code = await runCommandLine({ check, openapi }, args, {
    env: {},
    stdout: stream('stdout'),
    stderr: stream('stderr')
  })
  return { code, ...written }
}
