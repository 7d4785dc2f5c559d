// Imports a short file and then one ten times as long, and compares the peak memory of the two.
// node test/bench/dialog-import.js [lines]
import { createWriteStream, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { run } from '../dialog/command.js'
import { DAY } from '../dialog/support.js'
import { SECRET } from '../support/database.js'
import { startPostgres } from '../support/postgres.js'

const LINES = Number(process.argv[2] ?? 1_000_000)
const TEXTS = [
  'Hi, my order 10421 has not arrived and I would like a refund of €59.00.',
  'I am sorry to hear that. I can refund it to the card that you paid with, in three to five days.',
  'Please use 4242 4242 4242 4242, and write to maija@example.org.',
  'Спасибо, возврат по заказу 10421 оформлен.'
]

function* lines(name, count) {
  const start = Date.now() - 80 * DAY
  for (let i = 0; i < count; i++) {
    const answer = i % 2 && {
      model: 'model-a',
      prompt_hash: 'ab12cd34',
      sources: [{ doc_id: `doc-${i % 997}`, updated_at: '2026-10-01' }]
    }
    const ts = new Date(start + (i / count) * 79 * DAY).toISOString()
    const turn = {
      session_id: `${name}-${Math.floor(i / 10)}`,
      turn: i % 10,
      role: answer ? 'assistant' : 'user',
      text: TEXTS[i % 4],
      ts
    }
    yield `${JSON.stringify({ ...turn, ...answer })}\n`
  }
}

const server = await startPostgres({ settings: { shared_buffers: '512MB', max_wal_size: '4GB' } })
const folder = mkdtempSync(join(tmpdir(), 'toolgate-import-'))
const rows = {}

async function measure(label, count, ...args) {
  const began = performance.now()
  const { code, stdout, stderr } = await run({ database: server.url, secret: SECRET }, 'dialogs', ...args)
  if (code !== 0) throw new Error(stderr)
  const seconds = (performance.now() - began) / 1000
  const peakMiB = Math.round(process.resourceUsage().maxRSS / 1024)
  rows[label] = { lines: count, 'lines a second': Math.round(count / seconds), 'peak MiB so far': peakMiB }
  console.log(`${label}: ${(stdout || stderr).trim().split('\n').at(-1)}`)
  return peakMiB
}

try {
  const [short, long] = ['short', 'long'].map((name) => join(folder, `${name}.jsonl`))
  await pipeline(lines('short', LINES / 10), createWriteStream(short))
  await pipeline(lines('long', LINES), createWriteStream(long))
  const shortPeak = await measure('short import', LINES / 10, 'import', short)
  const longPeak = await measure('long import', LINES, 'import', long)
  await measure('short import again', LINES / 10, 'import', short)
  await measure('export', LINES + LINES / 10, 'export', join(folder, 'out.jsonl'), '--reason', 'Benchmark')
  console.table(rows)
  console.log(`Ten times the lines took ${(longPeak / shortPeak).toFixed(2)} times the memory.`)
} finally {
  rmSync(folder, { recursive: true })
  await server.stop()
}
