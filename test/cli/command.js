import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const BIN = fileURLToPath(new URL('../../dist/plugins/bin.js', import.meta.url))

/** Runs the command in a process of its own, with only the given environment. Resolves to `{ code, stdout, stderr }`. */
export const toolgate = (args, { env = {}, cwd } = {}) =>
  new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { env, cwd }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr })
    )
  })

/** The same, pointed at a test's storage options. */
export const toolgateOn = ({ database, dataDir, secret }, ...args) =>
  toolgate(dataDir ? [...args, '--data-dir', dataDir] : args, {
    env: { TOOLGATE_SECRET: secret, DATABASE_URL: database }
  })
