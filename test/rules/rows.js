// Rows for the rules to decide on, with no database behind them.
import { randomUUID } from 'node:crypto'
import { isTimed } from '#dist/db/action-states'
import { DEFAULT_LIMITS, DEFAULT_PERIODS } from '#dist/src/base/settings'
import { Keyring } from '#dist/src/crypto/keyring'
import { Edit } from '#dist/src/state/edit'
import { Snapshot } from '#dist/src/state/snapshot'
import { compileTool } from '#dist/src/tools/tool'
import { createStore } from '../support/store.js'

export const NOON = Date.UTC(2031, 2, 4, 12)
export const SEEDED = { seed: 1, numRuns: 300, includeErrorInReport: true }
const keys = new Keyring(Buffer.alloc(32, 1))

export const limitsOf = (limits) => ({ ...DEFAULT_LIMITS, ...limits })
export const toolOf = (changes) => compileTool(createStore().tool('setNote', changes))

/** What an instance brings to a decision. */
export const hereOf = ({ limits, mode = 'live', tool = toolOf(), obstacle, ...more } = {}) => ({
  settings: { ...DEFAULT_PERIODS, limits: limitsOf(limits) },
  modes: { of: () => mode },
  startedAt: NOON - 1000,
  token: 'token',
  tools: new Map([[tool.name, tool]]),
  obstacleTo: () => obstacle,
  ...more
})

/** So that a rule which writes to what it was given throws. */
function frozen(value) {
  if (value === keys) return value
  for (const part of Object.values(Object.freeze(value))) if (part && typeof part === 'object') frozen(part)
  return value
}

/** A user with one chat. `actions` are what `actionOf` takes. */
export function snapshotOf({ actions = [], anonymous = false } = {}) {
  const actor = {
    id: 'actor',
    tenant: 'north',
    version: 1,
    salt: 'salt',
    usage: { day: 0, counters: {} },
    revoked: null
  }
  const session = { id: 'chat', actor: actor.id, visitor: anonymous ? actor.id : null, state: { counters: {} } }
  const having = (rows) =>
    new Snapshot({ actor: actor.id }, { actor, session, handoffs: [], actions: rows }, NOON, keys)
  return frozen(having(actions.map((fields) => actionOf(new Edit(having([]), NOON, 1), fields))))
}

/** Without a `status`, one that is not stored yet. */
export function actionOf(edit, { id = randomUUID(), cost = 0, facts, ...fields } = {}) {
  const identity = { id, session: 'chat', tool: 'setNote', fingerprint: id, target: id, locks: null, undoes: null }
  const action = edit.newAction({ ...identity, facts: { risk: 'reversible', ...facts } }, { ref: 'order:1', cost })
  return { ...action, due: fields.status && isTimed(fields.status) ? NOON + 60_000 : null, ...fields }
}

/** Makes one decision. Gives its result, its changes, and the rows as a commit would leave them. */
export function decide(snapshot, decision, now = NOON) {
  const edit = new Edit(snapshot, now, snapshot.actor.version + 1)
  const result = decision(edit)
  return { result, changes: edit.changes, touched: edit.touched, after: frozen(snapshot.after(edit.changes, now)) }
}

/** The reason or code of the refusal that `work` throws, if it does. */
export function refusalOf(work) {
  try {
    work()
    return undefined
  } catch (error) {
    if (!error.extras) throw error
    return error.extras.reason ?? error.code
  }
}

export const eventsOf = ({ jobs }) =>
  [...jobs.values()].flatMap(({ payload }) => (payload ? (payload.code ?? payload.type) : []))
