// A business's database on the server, and a tool whose callbacks each test supplies.
import { randomUUID } from 'node:crypto'
import { Type } from '@sinclair/typebox'
import { anyone, defineTool } from 'fastify-toolgate'
import postgres from 'postgres'
import { startApp } from '../support/app.js'
import { freshDatabase } from '../support/database.js'
import { TABLE } from './clinic.js'

/** `owner` is a connection that the gate does not know. */
export async function openBusiness() {
  const { options, drop } = await freshDatabase()
  const owner = postgres(options.database, { max: 2, onnotice: () => {} })
  await owner.unsafe(`${TABLE};
    create table reminders (id text primary key, slot text references bookings);
    create table seats (name text unique deferrable initially deferred);
    create table counters (name text primary key, count integer not null default 0)`)
  return {
    url: options.database,
    owner,
    /** Those of these slots that are booked. */
    booked: async (...slots) =>
      (await owner`select slot from bookings where slot = any(${slots}) order by slot`).map(({ slot }) => slot),
    close: () => owner.end().then(drop)
  }
}

/**
 * Starts an app with a tool for each of `transactions`. `write(name, script)` calls one of them. The script's `target`,
 * `authorize` and `execute` get the context of the callbacks of those names, once that has `tx`.
 */
export async function startScripted(t, transactions, { timeoutMs = 10_000, ...options } = {}) {
  const scripts = new Map()
  const play = async (step, context) => context.tx && scripts.get(context.input.script)[step]?.(context)
  const toolFor = ([name, transaction]) =>
    defineTool({
      name,
      version: '1',
      description: 'Do what the test says.',
      risk: 'reversible',
      timeoutMs: typeof timeoutMs === 'function' ? timeoutMs(name) : timeoutMs,
      input: Type.Object({ script: Type.String() }),
      output: Type.Object({}),
      transaction,
      target: (context) =>
        play('target', context).then(() => ({
          ref: context.input.script,
          ownerId: anyone,
          tenantId: context.tenantId,
          data: null
        })),
      authorize: (context) => play('authorize', context).then(() => true),
      preview: () => ({ title: 'Do it' }),
      execute: (context) => play('execute', context).then(() => ({})),
      undo: () => {}
    })
  const errors = []
  const site = await startApp(t, {
    tools: Object.entries(transactions).map(toolFor),
    onError: (error, { tool }) => errors.push({ tool, code: error.code ?? error.cause?.code, message: error.message }),
    ...options
  })
  async function write(name, script, who = site.user({ tenantId: randomUUID() })) {
    const id = randomUUID()
    scripts.set(id, script)
    return (await (await who.chat()).call(name, { script: id })).body
  }
  return { ...site, write, errors }
}

/** Each call waits until `count` have been made. */
export function barrier(count) {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  return () => {
    if (--count === 0) open()
    return opened
  }
}
