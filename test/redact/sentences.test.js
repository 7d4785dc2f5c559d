import { redact } from 'fastify-toolgate/redact'
import t from 'tap'
import { sentences } from './sentences.js'

function faultsOf({ role, text, mask, keep }) {
  const output = redact(text, { role })
  const faults = [
    ...mask.filter(({ value }) => output.includes(value)).map(({ value }) => `leaks ${value}`),
    ...mask.filter(({ type }) => !output.includes(`[REDACTED:${type}]`)).map(({ type }) => `has no ${type}`),
    ...keep.filter((value) => !output.includes(value)).map((value) => `loses ${value}`)
  ]
  return faults.map((fault) => `${output}: ${fault}`)
}

t.test('each marked value is redacted under its type, and each protected one survives', async (t) => {
  t.ok(sentences.length > 400)
  t.same(sentences.flatMap(faultsOf), [])
})

t.test('no-break spaces and typographic dashes change nothing', async (t) => {
  const typeset = (text) => text.replaceAll(' ', '\u00a0').replaceAll('-', '\u2011')
  const differing = sentences.filter(
    ({ text, role }) => redact(typeset(text), { role }) !== typeset(redact(text, { role }))
  )
  t.same(differing, [])
})
