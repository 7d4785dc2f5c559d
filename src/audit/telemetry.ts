import {
  type BatchObservableCallback,
  context,
  createNoopMeter,
  isSpanContextValid,
  metrics,
  type Span,
  SpanStatusCode,
  trace
} from '@opentelemetry/api'
import type { Backlog } from '../../db/queries/backlog.js'
import type { NewAuditRow } from '../../db/rows.js'
import { present } from '../base/refusal.js'
import type { Outcome } from '../contract/outcome.js'
import { PROBLEMS, type ProblemCode } from '../contract/problem.js'
import { ToolError } from '../tools/define.js'
import { TimedOut } from '../tools/invoke.js'
import type { Tool } from '../tools/tool.js'

const SCOPE = 'fastify-toolgate'

const GAUGES: Record<keyof Backlog, [name: string, description: string]> = {
  approvals: ['toolgate.approvals.waiting', 'Confirmed actions that wait for a second person'],
  handoffs: ['toolgate.handoffs.open', 'Handoffs that nobody has taken'],
  unknown: ['toolgate.outcomes.unknown', 'Writes whose outcome is unknown']
}

/** Only a fixed word for the kind of failure: an error's message, and even its name, can quote data. */
function markFailed(span: Span, type: string): void {
  span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR })
}

/** OpenTelemetry spans and metrics. They carry names from the catalogue and fixed codes: no person, tenant or text. */
export class Telemetry {
  readonly #tracer = trace.getTracer(SCOPE)
  readonly #meter = metrics.getMeter(SCOPE)
  readonly #decisions = this.#meter.createCounter('toolgate.decisions', { description: 'Audit rows written' })
  readonly #duration = this.#meter.createHistogram('toolgate.duration', {
    description: 'From a request to its recorded decision or result',
    unit: 's',
    advice: { explicitBucketBoundaries: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30] }
  })

  constructor(private readonly name: string) {}

  count({ event, decision, tool, code, outcome, duration }: NewAuditRow): void {
    if (this.#meter === createNoopMeter()) return
    const attributes = present({
      'toolgate.name': this.name,
      'toolgate.event': event,
      'toolgate.decision': decision,
      'toolgate.code': code,
      'toolgate.outcome': outcome,
      'gen_ai.tool.name': tool
    })
    this.#decisions.add(1, attributes)
    if (duration != null) this.#duration.record(duration / 1000, attributes)
  }

  /** The database is asked only when an SDK collects, and no longer once `signal` has aborted. */
  watchBacklog(read: () => Promise<Backlog | void>, signal: AbortSignal): void {
    const gauges = Object.entries(GAUGES).map(([part, [name, description]]) => ({
      part: part as keyof Backlog,
      gauge: this.#meter.createObservableGauge(name, { description })
    }))
    const observe: BatchObservableCallback = async (result) => {
      const backlog = await read()
      if (backlog)
        for (const { part, gauge } of gauges) result.observe(gauge, backlog[part], { 'toolgate.name': this.name })
    }
    const all = gauges.map(({ gauge }) => gauge)
    this.#meter.addBatchObservableCallback(observe, all)
    signal.addEventListener('abort', () => this.#meter.removeBatchObservableCallback(observe, all))
  }

  startCall(tool: Tool | undefined): Span {
    return this.#tracer.startSpan('toolgate.call', {
      attributes: { 'toolgate.name': this.name, 'gen_ai.tool.name': tool?.name }
    })
  }

  endCall(span: Span, outcome: Outcome | { status: 'refused'; code: ProblemCode }): void {
    span.setAttribute('toolgate.status', outcome.status)
    if (outcome.status === 'refused') {
      span.setAttribute('toolgate.code', outcome.code)
      // Refusing a call is the gate working. Only a 5xx is a fault.
      if (PROBLEMS[outcome.code][0] >= 500) markFailed(span, outcome.code)
    }
    span.end()
  }

  /** The span is active while `work` runs, so the tool's own requests appear below it. */
  execution<T>(tool: Tool, parent: Span | undefined, work: () => Promise<T>): Promise<T> {
    // Without an SDK, every span is the invalid one.
    return parent && !isSpanContextValid(parent.spanContext()) ? work() : this.#traced(tool, parent, work)
  }

  async #traced<T>(tool: Tool, parent: Span | undefined, work: () => Promise<T>): Promise<T> {
    const above = parent ? trace.setSpan(context.active(), parent) : context.active()
    const attributes = {
      'toolgate.name': this.name,
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': tool.name,
      'toolgate.risk': tool.risk
    }
    const span = this.#tracer.startSpan(`execute_tool ${tool.name}`, { attributes }, above)
    try {
      return await context.with(trace.setSpan(above, span), work)
    } catch (error) {
      markFailed(span, error instanceof TimedOut ? 'timeout' : error instanceof ToolError ? 'tool_failed' : 'exception')
      throw error
    } finally {
      span.end()
    }
  }
}
