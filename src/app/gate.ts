import { EventEmitter } from 'node:events'
import { driverError } from '../../db/errors.js'
import { type Backlog, countBacklog } from '../../db/queries/backlog.js'
import { addJob } from '../../db/queries/jobs.js'
import { recordReader } from '../../db/queries/replies.js'
import type { JobRow } from '../../db/rows.js'
import { TeamDatabase } from '../actions/team-database.js'
import type { AdapterServices } from '../adapters/services.js'
import { Telemetry } from '../audit/telemetry.js'
import { ensure } from '../base/checks.js'
import { describeError, type Logger } from '../base/log.js'
import type { SharedSchemas } from '../base/schema.js'
import { Tasks } from '../base/tasks.js'
import { RunningReads } from '../calls/running-reads.js'
import { ChatMemories, chatRedactorFor } from '../dialog/chat-memories.js'
import { learnFields, redactNote, redactorOf } from '../dialog/learn.js'
import type { Limiter } from '../identity/limiter.js'
import { People } from '../identity/people.js'
import { AgentTokens, type Jwt } from '../identity/tokens.js'
import { createRedactor } from '../redact/index.js'
import { eventJob, type GateEvent } from '../state/event.js'
import { CurrentModes } from '../state/modes.js'
import { PendingWork } from '../state/pending-work.js'
import { State } from '../state/state.js'
import type { Storage } from '../state/storage.js'
import { Breaker } from '../tools/breaker.js'
import { buildCatalogue, type Catalogue } from '../tools/catalogue.js'
import { InvalidOutput } from '../tools/output.js'
import { enforcing } from '../tools/rules.js'
import { TransactionMisuse } from '../tools/transaction.js'
import type { Settings } from './settings.js'

/** What can be checked and built without a database, so that a mistake in it stops start-up first. */
export interface Blueprint {
  settings: Settings
  tools: Catalogue
  redact: ReturnType<typeof createRedactor>
}

export function drawBlueprint(settings: Settings, schemas?: SharedSchemas): Blueprint {
  const tools = buildCatalogue(settings.tools, schemas)
  for (const { name, rules } of tools.values()) {
    ensure(
      enforcing(rules, 'approval').length === 0 || settings.auth.refresh,
      `tool "${name}" uses \`approval\`, which outlasts the user's login. Add \`auth.refresh\`, so that their access can be checked again.`
    )
  }
  for (const name of Object.keys(settings.modes?.tools ?? {})) {
    ensure(tools.has(name), `\`modes.tools\` names "${name}", which is not a tool.`)
    ensure(!tools.get(name)?.builtIn, `\`modes.tools\` names "${name}", which works in every mode. Remove it.`)
  }
  const { patterns, keep } = settings.dialog ?? {}
  return { settings, tools, redact: createRedactor({ patterns, keep }) }
}

/** What only Fastify's side can make. */
export interface FromHost {
  limiter: Limiter
  jwt: Jwt
  log: Logger
}

/** Everything that one mount of the plugin holds. Each folder takes its part of it. */
export type Gate = AdapterServices & Blueprint & { pendingWork: PendingWork }

export function assembleGate(blueprint: Blueprint, storage: Storage, { limiter, jwt, log }: FromHost): Gate {
  const { settings } = blueprint
  const tasks = new Tasks()
  const pendingWork = new PendingWork(storage.store, tasks)
  const telemetry = new Telemetry(settings.name)
  const actionChanges = new EventEmitter().setMaxListeners(0)

  const report: Gate['report'] = (error, source, tool) => {
    const fault = error instanceof InvalidOutput || error instanceof TransactionMisuse ? error.message : undefined
    log.error({ source, tool, fault, error: describeError(error) }, `${source} failed`)
    const handled = Promise.resolve().then(() =>
      settings.onError?.(driverError(error), { source, ...(tool && { tool }) })
    )
    handled.catch((failure: unknown) => log.error({ error: describeError(failure) }, 'onError failed'))
  }
  const logAlert = ({ payload }: JobRow): void => {
    const event = payload as GateEvent | null
    if (event?.type === 'alert') log.warn({ event }, `alert: ${event.code}`)
  }
  const alert: Gate['alert'] = (note, tenant = '') => {
    const job = eventJob({ type: 'alert', ...note }, tenant, storage.now())
    logAlert(job)
    tasks.track(addJob(storage.db, job)).then(
      () => pendingWork.expect(job.due),
      (error: unknown) => report(error, 'events')
    )
  }

  const modes = new CurrentModes(storage, settings, blueprint.tools)
  const state = new State(storage, modes, ({ audit, jobs, actions, entries }) => {
    for (const row of audit) telemetry.count(row)
    for (const job of jobs.values()) {
      logAlert(job)
      pendingWork.expect(job.due)
    }
    for (const { due, session } of actions.values()) {
      if (due !== null) pendingWork.expect(due)
      actionChanges.emit(session)
    }
    for (const { session } of entries) actionChanges.emit(session)
  })
  const gate: Gate = {
    ...blueprint,
    ...storage,
    startedAt: storage.now(),
    listener: {
      sawFields: (...seen) => learnFields(gate, ...seen),
      redactNote: (...note) => redactNote(gate, ...note),
      redactorOf: (...chat) => redactorOf(gate, ...chat)
    },
    log,
    report,
    alert,
    tasks,
    pendingWork,
    modes,
    state,
    limiter,
    people: new People(storage, state),
    tokens: new AgentTokens(storage, jwt),
    telemetry,
    verifying: new Set(),
    chatRedactor: chatRedactorFor(storage.keys, settings.dialog),
    chats: new ChatMemories(storage),
    loadRecord: recordReader(
      storage.db,
      [...blueprint.tools.values()].filter(({ writes }) => writes).map(({ name }) => name)
    ),
    breaker: new Breaker(settings.breaker, ({ tenant, tool }) => alert({ code: 'breaker_open', tool }, tenant)),
    teamDatabases: new Map(
      [...blueprint.tools.values()].flatMap(({ name, transaction }) =>
        transaction ? [[name, new TeamDatabase(transaction, settings.name)]] : []
      )
    ),
    reading: new RunningReads(),
    actionChanges,
    watches: new Set()
  }
  const readBacklog = async (): Promise<Backlog | void> => {
    if (storage.store.down) return
    return tasks.track(countBacklog(storage.db, storage.now())).catch((error: unknown) => report(error, 'telemetry'))
  }
  telemetry.watchBacklog(readBacklog, tasks.signal)
  return gate
}
