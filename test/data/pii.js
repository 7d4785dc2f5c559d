// Scores the default redactor on labelled cases: node test/data/pii.js <data folder> [--failures]
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { redact } from 'fastify-toolgate/redact'

const [folder, flag] = process.argv.slice(2)
if (!folder) {
  console.error('Usage: node test/data/pii.js <folder that holds pii/cases.jsonl and pii/score.mjs> [--failures]')
  process.exit(2)
}

const { loadCases, score } = await import(pathToFileURL(resolve(folder, 'pii/score.mjs')).href)
const result = await score(loadCases(join(folder, 'pii/cases.jsonl')), (text, { role }) => redact(text, { role }))

const TYPE_TARGETS = { CARD: 0.98, IBAN: 0.98, EMAIL: 0.98 }
const rows = [
  ['recall without names', result.recallNoNames, 0.9],
  ['keep items', result.keep, 0.98],
  ['other words kept', result.wordKeep],
  ...Object.entries(result.byLang).flatMap(([lang, figures]) => [
    [`${lang}: recall without names`, figures.recallNoNames, 0.85],
    [`${lang}: keep items`, figures.keep, 0.95]
  ]),
  ...Object.entries(result.byType).map(([type, figure]) => [type, figure, TYPE_TARGETS[type]])
]

if (flag === '--failures') for (const failure of result.failures) console.log(JSON.stringify(failure))
for (const [name, { hit, total, rate }, target] of rows) {
  const missed = target !== undefined && rate < target
  if (missed) process.exitCode = 1
  const verdict = target === undefined ? '' : `${missed ? 'BELOW' : 'meets'} ${target * 100}%`
  console.log(name.padEnd(26), `${(rate * 100).toFixed(1)}%`.padStart(6), `${hit}/${total}`.padStart(12), verdict)
}
if (result.errors > 0) {
  console.error(`The redactor threw on ${result.errors} cases.`)
  process.exitCode = 1
}
