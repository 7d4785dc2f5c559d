// The only code that reaches inside a release. These are each release's paths, whatever today's are.
import { once } from 'node:events'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../processes.js'

export const released = (path) => import(pathToFileURL(join(ROOT, path)))

/** Takes the entries out of a table of background work, and returns a function for one pass of each. */
function takeOver(table) {
  const passes = Object.fromEntries(Object.entries(table).map(([name, { run }]) => [name, run]))
  for (const name of Object.keys(table)) delete table[name]
  return passes
}

async function ofFormat1() {
  const { gateOf } = await released('dist/src/in-process.js')
  const { JOBS } = await released('dist/src/background.js')
  return { gateOf, passes: takeOver(JOBS), events: 'select payload from events' }
}

async function ofFormat2() {
  const { Toolgate } = await released('dist/src/adapters/in-process.js')
  const { ROUTINES } = await released('dist/src/app/background.js')
  const { PendingWork } = await released('dist/src/state/pending-work.js')
  const { runJobs } = await released('dist/src/state/jobs.js')
  const { eventHandlers } = await released('dist/src/audit/events.js')
  const { reconcileHandlers } = await released('dist/src/actions/reconcile.js')
  const { handoffHandlers } = await released('dist/src/staff/handoff-jobs.js')
  // Durable jobs wait for this to say that it is time.
  PendingWork.prototype.until = async function () {
    if (!this.tasks.closing) await once(this.tasks.signal, 'abort')
  }
  const passes = {
    ...takeOver(ROUTINES),
    events: (gate) => runJobs(gate, eventHandlers(gate.settings.onEvent)),
    reconcile: (gate) => runJobs(gate, reconcileHandlers(gate)),
    handoffs: async (gate) => {
      while (await runJobs(gate, handoffHandlers(gate)));
    }
  }
  return { gateOf: Toolgate.servicesOf, passes, events: `select payload from jobs where kind = 'event'` }
}

/** Stops all background work from starting by itself, so that each record stays in the state that it is meant to be found in. */
export const takeControl = (format) => (format === 1 ? ofFormat1() : ofFormat2())
