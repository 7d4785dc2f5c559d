// Runs the official conformance suite against the endpoint, on loopback. The suite needs Node.js 22.
// Usage: node test/mcp/conformance.js
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Type } from '@sinclair/typebox'
import Fastify from 'fastify'
import toolgate, { defineTool, ToolError } from 'fastify-toolgate'
import { freshDatabase } from '../support/database.js'

if (Number.parseInt(process.versions.node, 10) < 22) throw new Error('The conformance suite needs Node.js 22 or later.')

const SUITE = fileURLToPath(import.meta.resolve('@modelcontextprotocol/conformance/dist/index.js'))
/** The scenarios for what the endpoint declares. docs/mcp.md lists the others. */
const SCENARIOS = {
  '2025-11-25': [
    'server-initialize',
    'ping',
    'tools-list',
    'tools-call-simple-text',
    'tools-call-error',
    'dns-rebinding-protection'
  ],
  '2026-07-28': [
    'server-stateless',
    'tools-list',
    'tools-call-simple-text',
    'tools-call-error',
    'dns-rebinding-protection',
    'caching',
    'http-header-validation',
    'server-sse-multiple-streams',
    ...['result-type', 'tampered-state', 'missing-input-response', 'validate-input', 'unsupported-methods'].map(
      (name) => `input-required-result-${name}`
    )
  ]
}
/** Checks within those scenarios that need prompts, resources, or a tool that demands a capability of the client. */
const NOT_APPLICABLE =
  /^sep-2549-(prompts|resources)-|^sep-2575-(server-rejects-undeclared-capability|missing-capability-http-400)$/

const base = {
  version: '1',
  description: 'A fixture of the conformance suite.',
  input: Type.Object({}),
  output: Type.String()
}
const read = (name, execute) => defineTool({ ...base, name, risk: 'public', execute })
const write = (name) =>
  defineTool({
    ...base,
    name,
    risk: 'critical',
    target: 'self',
    preview: () => ({ title: name }),
    execute: () => 'Done.'
  })
const tools = [
  read('test_simple_text', () => 'This is a simple text response for testing.'),
  read('test_error_handling', () => Promise.reject(new ToolError('test', 'This tool always fails.'))),
  read('test_logging_tool', () => 'Done.'),
  write('test_streaming_elicitation'),
  write('test_input_required_result_elicitation'),
  write('test_input_required_result_tampered_state')
]

const database = await freshDatabase()
const folder = mkdtempSync(join(tmpdir(), 'conformance-'))
const app = Fastify({ pluginTimeout: 120_000 })
let token
// The suite has no option for a credential, and its client declares elicitation by form alone, which is never used here.
app.addHook('onRequest', async (request) => {
  request.headers.authorization = `Bearer ${token}`
})
app.addHook('preHandler', async ({ body }) => {
  const elicitation = body?.params?._meta?.['io.modelcontextprotocol/clientCapabilities']?.elicitation
  if (elicitation) elicitation.url = {}
})

async function run(url, revision, scenario) {
  token = (await app.toolgate.openSession({ userId: `${revision} ${scenario}` })).token
  const output = join(folder, revision, scenario)
  const options = ['--url', url, '--scenario', scenario, '--spec-version', revision, '--output-dir', output]
  await once(spawn(process.execPath, [SUITE, 'server', ...options], { stdio: 'ignore' }), 'close')
  const checks = JSON.parse(readFileSync(join(output, readdirSync(output)[0], 'checks.json')))
  const apply = checks.filter(({ id }) => !NOT_APPLICABLE.test(id))
  const passed = apply.filter(({ status }) => status === 'SUCCESS')
  const failed = apply.filter(({ status }) => status === 'FAILURE' || status === 'WARNING')
  console.log(`${revision} ${scenario}: ${passed.length} passed, ${failed.length} failed`)
  for (const { id, errorMessage } of failed) console.log(`  ${id}: ${errorMessage}`)
  if (failed.length > 0 || passed.length === 0) process.exitCode = 1
}

try {
  await app.register(toolgate, { tools, auth: { resolve: () => null }, ...database.options })
  const address = await app.listen({ host: '127.0.0.1', port: 0 })
  for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) await run(`${address}/mcp`, revision, scenario)
  }
} finally {
  await app.close()
  await database.drop()
  rmSync(folder, { recursive: true })
}
