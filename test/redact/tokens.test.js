import { redact } from 'fastify-toolgate/redact'
import t from 'tap'

// Built here, so that secret scanners find nothing in this file.
const body = (length) => 'aB3dE6gH9k'.repeat(10).slice(0, length)
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`

const TOKENS = {
  Stripe: `sk_live_${body(24)}`,
  OpenAI: `sk-proj-${body(48)}`,
  Anthropic: `sk-ant-api03-${body(80)}`,
  GitHub: `ghp_${body(36)}`,
  GitLab: `glpat-${body(20)}`,
  Slack: `xoxb-1234567890-${body(24)}`,
  AWS: `AKIA${body(16).toUpperCase()}`,
  Google: `AIza${body(35)}`,
  Yandex: `y0_${body(50)}`,
  SendGrid: `SG.${body(22)}.${body(43)}`,
  npm: `npm_${body(36)}`,
  Telegram: `123456789:AA${body(33)}`,
  JWT: `eyJ${body(20)}.eyJ${body(40)}.${body(43)}`,
  PEM: `${pem('BEGIN')}\n${body(64)}\n${pem('END')}`
}

t.test('vendor tokens need no cue', async (t) => {
  for (const [vendor, token] of Object.entries(TOKENS))
    t.equal(redact(`I used ${token} today`), 'I used [REDACTED:SECRET] today', vendor)
})

t.test('a private key that was cut short is redacted to the end', async (t) => {
  t.equal(redact(`see ${pem('BEGIN')}\n${body(64)}`), 'see [REDACTED:SECRET]')
})

t.test('hashes and ids of payments are not tokens', async (t) => {
  const text = `pi_${body(24)} ${'9f86d081'.repeat(8)} task-force-alpha-release-notes-page`
  t.equal(redact(text), text)
})
