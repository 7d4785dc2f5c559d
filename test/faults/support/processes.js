import { fork } from 'node:child_process'
import { once } from 'node:events'
import { exchange } from './http.js'

/** Runs one of this folder's servers as a process of its own. It has `inject`, so the tests' clients take it for an app. */
export async function startProcess(file, options) {
  const child = fork(new URL(file, import.meta.url), [JSON.stringify(options)], {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc']
  })
  const exited = once(child, 'exit')
  const [url] = await Promise.race([once(child, 'message'), exited.then(() => [])])
  if (!url) throw new Error(`${file} did not start`)
  const isUp = () => !child.killed && child.exitCode === null
  return {
    url,
    isUp,
    async inject({ url: path, ...request }) {
      // Its port may be somebody else's by now.
      if (!isUp()) throw new Error(`${file} is not running`)
      const { status, headers, body } = await exchange(url + path, request)
      return { statusCode: status, headers, json: () => body }
    },
    async kill() {
      child.kill('SIGKILL')
      await exited
    }
  }
}

/** The child's side: `start` gets the options and resolves to its URL. It ends with its parent. */
export async function serve(start) {
  process.on('disconnect', () => process.exit())
  process.send(await start(JSON.parse(process.argv[2])))
}
