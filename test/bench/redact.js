// Throughput and hostile text: node test/bench/redact.js [data folder]
// With a data folder it times the messages of pii/cases.jsonl and the chats of pii/chats.jsonl; without one, the sentences of the tests.
import { createHmac } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createChatRedactor, redact } from '../../dist/src/redact/index.js'
import { readChats } from '../data/chat-score.js'
import { HOSTILE_FRAGMENTS, repeatTo } from '../redact/hostile-text.js'
import { sentences } from '../redact/sentences.js'

const KIB = 1024
const [folder] = process.argv.slice(2)
const messages = folder
  ? readFileSync(join(folder, 'pii/cases.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : sentences

/** The best of several runs, in milliseconds, because other processes only ever add time. */
function best(runs, work) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now()
    work()
    return performance.now() - start
  })
  return Math.min(...times)
}

const pass = best(150, () => {
  for (const { text, role } of messages) redact(text, { role })
})
const perSecond = Math.round((messages.length / pass) * 1000)
const length = Math.round(messages.reduce((sum, { text }) => sum + text.length, 0) / messages.length)
console.log(
  `${perSecond} messages a second (${messages.length} messages, ${length} characters on average; target 25000)`
)

const chat = createChatRedactor({ hash: (text) => createHmac('sha256', 'bench').update(text).digest('base64url') })
const stepAll = (turns, from) => turns.reduce((memory, turn) => chat.step(memory, turn).memory, from)
const chats = folder ? readChats(join(folder, 'pii/chats.jsonl')).map(({ turns }) => turns) : [messages]
const turns = chats.flat()
/** One chat of 2,000 turns, with more people and numbers in it than a memory holds. */
const full = stepAll(
  Array.from({ length: 2000 }, (_, i) => (i % 2 ? messages[i % messages.length] : turns[i % turns.length])),
  chat.empty
)
const alone = best(150, () => {
  for (const { text, role } of turns) redact(text, { role })
})
for (const [name, from] of [
  ['in a new chat', chat.empty],
  [`after 2,000 turns (${full.values.length} values, ${JSON.stringify(full).length} bytes)`, full]
]) {
  const time = best(150, () => {
    for (const own of chats) stepAll(own, from)
  })
  console.log(`A step ${name}: ${((time / turns.length) * 1000).toFixed(1)} µs, ${(time / alone).toFixed(1)}x redact()`)
}

// A full memory, with every kind of question open, gives hostile text the most to do.
const asking = chat.step(full, {
  role: 'assistant',
  text: 'Your name, address, date of birth, plate, passport, user name, password, PIN, card and expiry date?'
}).memory
const stepHostile = (text) => chat.step(asking, { role: 'user', text })

for (const [name, run, target] of [
  ['redact()', redact, 200],
  ['a step', stepHostile, 1000]
]) {
  const hostile = HOSTILE_FRAGMENTS.map((fragment) => {
    const [quarter, whole] = [64, 256]
      .map((size) => repeatTo(fragment, size * KIB))
      .map((text) => best(3, () => run(text)))
    return { fragment, whole, growth: whole / quarter }
  }).sort((a, b) => b.whole - a.whole)
  console.log(
    `The slowest of ${hostile.length} hostile texts of 256 KiB in ${name} (target ${target} ms; linear growth from 64 KiB is 4x):`
  )
  for (const { fragment, whole, growth } of hostile.slice(0, 8)) {
    console.log(`${whole.toFixed(0).padStart(6)} ms ${growth.toFixed(1).padStart(5)}x  ${JSON.stringify(fragment)}`)
  }
  if (hostile[0].whole >= target) process.exitCode = 1
}
if (perSecond < 25_000) process.exitCode = 1

// Two fragments together can be slower than either, so a fixed spread of pairs is timed too.
const pairs = HOSTILE_FRAGMENTS.flatMap((first, i) =>
  HOSTILE_FRAGMENTS.filter((_, j) => (i + j) % 5 === 0).map((second) => first + second)
)
const suspects = pairs
  .map((pair) => ({ pair, time: best(1, () => redact(repeatTo(pair, 16 * KIB))) }))
  .sort((a, b) => b.time - a.time)
  .slice(0, 12)
  .map(({ pair }) => ({ pair, time: best(3, () => redact(repeatTo(pair, 256 * KIB))) }))
  .sort((a, b) => b.time - a.time)
console.log(`The slowest of ${pairs.length} pairs of fragments, at 256 KiB:`)
for (const { pair, time } of suspects.slice(0, 4))
  console.log(`${time.toFixed(0).padStart(6)} ms  ${JSON.stringify(pair)}`)
if (suspects[0].time >= 200) process.exitCode = 1
