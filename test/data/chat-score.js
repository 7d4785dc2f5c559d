// The measure for labelled chats, `{ id, lang, turns, mask: [{ value, type }], keep }`, one to a line.
// A `mask` value must appear nowhere in the redacted chat as a whole word, and a `keep` value must still appear.
import { readFileSync } from 'node:fs'

export const readChats = (file) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))

export function hasWord(text, word, flags = '') {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
  return new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, `u${flags}`).test(text)
}

export function printShare(name, hit, total) {
  console.log(name.padEnd(22), `${((100 * hit) / total).toFixed(1)}%`.padStart(6), `${hit}/${total}`.padStart(10))
  return hit / total
}

/** Prints the figures for chats and, for each of them, its redacted texts. Returns the shares masked and kept. */
export function report(chats, outputs, { misses = false } = {}) {
  const results = chats.map((chat, i) => {
    const text = outputs[i].join('\n')
    const leaked = chat.mask.filter(({ value }) => hasWord(text, value))
    return { ...chat, text, leaked, lost: chat.keep.filter((value) => !text.includes(value)) }
  })
  for (const { id, text, leaked, lost } of misses ? results : []) {
    if (leaked.length + lost.length > 0)
      console.log(JSON.stringify({ id, leaked: leaked.map(({ value }) => value), lost, text }))
  }
  const count = (field) => results.reduce((sum, result) => sum + result[field].length, 0)
  const masked = printShare('masked', count('mask') - count('leaked'), count('mask'))
  const kept = printShare('kept', count('keep') - count('lost'), count('keep'))
  printShare('chats with no leak', results.filter(({ leaked }) => leaked.length === 0).length, results.length)
  return { masked, kept }
}
