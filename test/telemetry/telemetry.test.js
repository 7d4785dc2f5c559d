import { AsyncLocalStorage } from 'node:async_hooks'
import { context, metrics, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api'
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics'
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base'
import { Type } from '@sinclair/typebox'
import { deny, ToolError } from 'fastify-toolgate'
import t from 'tap'
import { toolWith } from '../check/faulty-tools.js'
import { startApp } from '../support/app.js'

// What an app's own SDK set-up does, with everything kept in memory.
const storage = new AsyncLocalStorage()
context.setGlobalContextManager({
  active: () => storage.getStore() ?? ROOT_CONTEXT,
  with: (active, work, self, ...args) => storage.run(active, () => work.apply(self, args))
})
const exporter = new InMemorySpanExporter()
const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] })
trace.setGlobalTracerProvider(tracerProvider)
const reader = new (class extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
})()
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }))
const tracer = trace.getTracer('host')

const PRIVATE = 'private'
const FAILURES = {
  timeout: () => new Promise(() => {}),
  tool_failed: () => Promise.reject(new ToolError(`${PRIVATE}_code`, `${PRIVATE} message`)),
  exception: () => Promise.reject(Object.assign(new Error(`${PRIVATE} message`), { name: PRIVATE }))
}
const note = { note: Type.String() }
const tools = [
  toolWith(note, {
    name: 'search',
    output: Type.Object(note),
    timeoutMs: 50,
    authorize: ({ input }) => !input.note.endsWith('denied') || deny(`${PRIVATE}_reason`, PRIVATE),
    execute: ({ input }) => FAILURES[input.note]?.() ?? (tracer.startSpan('own query').end(), input)
  }),
  toolWith(note, {
    name: 'cancel',
    risk: 'critical',
    target: ({ input, principal }) => ({ ref: input.note, ...principal, ownerId: principal.userId, data: input }),
    preview: ({ input }) => ({ title: input.note }),
    approval: ({ input }) => input.note === 'large',
    execute: ({ input }) => (input.note === 'lost' ? FAILURES.exception() : {})
  })
]
const host = await startApp(t, { tools })
const alice = host.user({ userId: `${PRIVATE}-user`, tenantId: `${PRIVATE}-tenant` })
const chat = await alice.chat()
const input = { note: `${PRIVATE} note` }

/** The spans that end during `work`, by name. */
async function spansOf(work) {
  const before = exporter.getFinishedSpans().length
  await tracer.startActiveSpan('request', (span) => work().finally(() => span.end()))
  await tracerProvider.forceFlush()
  const spans = exporter.getFinishedSpans().slice(before)
  const parentOf = (span) => spans.find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId)?.name
  const entries = spans.map((span) => [
    span.name,
    { parent: parentOf(span), status: span.status.code, ...span.attributes }
  ])
  return Object.fromEntries(entries)
}

t.test('a call is a span under the host’s, with the tool’s own work below it', async (t) => {
  const session = await host.app.toolgate.session(chat.id, alice.principal)
  for (const call of [() => chat.call('search', input), () => session.call('search', input)]) {
    t.match(await spansOf(call), {
      'toolgate.call': { parent: 'request', 'gen_ai.tool.name': 'search', 'toolgate.status': 'succeeded' },
      'execute_tool search': {
        parent: 'toolgate.call',
        'gen_ai.operation.name': 'execute_tool',
        'toolgate.risk': 'public'
      },
      'own query': { parent: 'execute_tool search' }
    })
  }
})

t.test('a confirmed write executes under the request that confirms it', async (t) => {
  let draft
  const proposing = await spansOf(async () => (draft = await chat.call('cancel', input)))
  t.same(Object.keys(proposing), ['toolgate.call', 'request'])
  t.match(proposing['toolgate.call'], { 'toolgate.status': 'needs_confirmation' })
  t.match(await spansOf(() => alice.confirm(draft.body.actionId)), { 'execute_tool cancel': { parent: 'request' } })
})

t.test('a refusal is no error, and a failure names only its kind', async (t) => {
  const refusals = {
    unknown_tool: [PRIVATE, input],
    invalid_input: ['search', { [PRIVATE]: 1 }],
    denied: ['search', { note: 'denied' }]
  }
  for (const [code, call] of Object.entries(refusals)) {
    t.match(await spansOf(() => chat.call(...call)), {
      'toolgate.call': { 'toolgate.code': code, status: SpanStatusCode.UNSET }
    })
  }
  for (const kind of Object.keys(FAILURES)) {
    t.match(await spansOf(() => chat.call('search', { note: kind })), {
      'execute_tool search': { status: SpanStatusCode.ERROR, 'error.type': kind },
      'toolgate.call': { status: kind === 'tool_failed' ? SpanStatusCode.UNSET : SpanStatusCode.ERROR }
    })
  }
})

const collect = async () => (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics)

t.test('the metrics agree with the audit log', async (t) => {
  const [decisions, duration] = await collect()
  t.match(
    [decisions.descriptor, duration.descriptor],
    [{ name: 'toolgate.decisions' }, { name: 'toolgate.duration', unit: 's' }]
  )
  const rows = (await host.audit({}, alice.tenantId)).filter(({ tool }) => tool)
  const ofTools = ({ dataPoints }) => dataPoints.filter(({ attributes }) => attributes['gen_ai.tool.name'])
  const counted = ofTools(decisions).flatMap(({ attributes: about, value }) =>
    Array(value).fill(
      [about['gen_ai.tool.name'], about['toolgate.event'], about['toolgate.decision'], about['toolgate.code']].join()
    )
  )
  t.same(counted.sort(), rows.map(({ tool, event, decision, code }) => [tool, event, decision, code].join()).sort())
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)
  t.equal(
    Math.round(sum(ofTools(duration).map(({ value }) => value.sum)) * 1000),
    sum(rows.map(({ durationMs = 0 }) => durationMs))
  )
})

t.test('gauges say what waits for staff', async (t) => {
  const NAMES = ['toolgate.approvals.waiting', 'toolgate.handoffs.open', 'toolgate.outcomes.unknown']
  const gauges = async () => {
    const all = await collect()
    return NAMES.map((name) => all.find(({ descriptor }) => descriptor.name === name).dataPoints[0].value)
  }
  t.same(await gauges(), [0, 0, 0])
  const confirmed = async (note) => (await alice.confirm((await chat.call('cancel', { note })).body.actionId)).body
  const { actionId } = await confirmed('large')
  await chat.call('request_human')
  await confirmed('lost')
  t.same(await gauges(), [1, 2, 1], 'an unknown outcome opens a handoff too')
  await alice.post(`/actions/${actionId}/decline`)
  t.same(await gauges(), [0, 2, 1])
})

t.test('nothing that is exported names a person, a tenant, an id or any text', async (t) => {
  const spans = exporter
    .getFinishedSpans()
    .map(({ name, attributes, events, status }) => ({ name, attributes, events, status }))
  const exported = JSON.stringify([
    spans,
    (await collect()).map(({ dataPoints }) => dataPoints.map((point) => point.attributes))
  ])
  t.match(exported, 'toolgate.call')
  t.notMatch(exported, PRIVATE)
  t.notMatch(exported, /[\da-f]{8}-[\da-f]{4}/)
})
