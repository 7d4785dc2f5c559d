// Runs every *.test.js (or the files given) under tap, and ends with the totals.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { Parser } from 'tap-parser'
import { embeddedTemplate } from './support/database.js'

function findTests(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : findTests(path)
    return path.endsWith('.test.js') ? [path] : []
  })
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : ['test']
const queue = asked.flatMap((path) => (path.endsWith('.js') && existsSync(path) ? [path] : findTests(path)))
const totals = { passed: 0, failed: 0, skipped: 0 }

/** Each file runs in plain Node: tap's own launcher adds seconds a file for TypeScript and coverage. */
async function runFile(file) {
  const started = Date.now()
  const child = spawn(process.execPath, [file], {
    env: { TAP_TIMEOUT: '300', ...process.env },
    stdio: ['ignore', 'pipe', 'pipe']
  })
  const parser = new Parser()
  const counts = { passed: 0, failed: 0, skipped: 0 }
  let output = ''
  parser.on('assert', ({ ok, skip }) => counts[skip ? 'skipped' : ok ? 'passed' : 'failed']++)
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text))
  child.stdout.pipe(parser)
  const [code] = await once(child, 'close')
  if (code !== 0 && counts.failed === 0) counts.failed++
  for (const key of Object.keys(totals)) totals[key] += counts[key]
  console.log(`${counts.failed ? 'FAIL' : 'ok  '} ${file} (${counts.passed} tests, ${Date.now() - started} ms)`)
  if (counts.failed) console.log(output.replace(/^ *(ok \d+|1\.\.\d+).*\n/gm, ''))
}

await embeddedTemplate()
const work = async () => {
  while (queue.length > 0) await runFile(queue.shift())
}
await Promise.all([work(), work()])
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`)
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0
