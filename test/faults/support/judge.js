// Holds the gate's records, and what its callers were told, against books that the gate does not keep.

const RAN = ['succeeded', 'undone']
const DID_NOT_RUN = ['failed', 'denied', 'stale', 'declined', 'rejected', 'expired', 'superseded', 'skipped']
const UNSETTLED = ['queued', 'running', 'unknown']

export function groupBy(list, keyOf) {
  const groups = new Map()
  for (const item of list) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), [])
    groups.get(keyOf(item)).push(item)
  }
  return groups
}

/** Whether an answer about an action disagrees with the books, or names an action that the gate has forgotten. */
function contradicts(answer, entry, action) {
  const status = answer.actionStatus ?? answer.status
  if (!action) return true
  if (RAN.includes(status)) return !entry || (answer.output !== undefined && answer.output.receipt !== entry.receipt)
  return DID_NOT_RUN.includes(status) && entry !== undefined
}

/** A reversal overwrites later work if a payment that came after its own still stands. */
export function overwrites(entries) {
  const standing = []
  return entries.filter((entry) => {
    if (entry.kind === 'payment') return !standing.push(entry.order)
    return standing.pop() !== entry.order
  })
}

/** The plans that the gate has on record, by their ids. */
export const plansIn = (actions) => new Map(actions.flatMap(({ facts: { plan } }) => (plan ? [[plan.id, plan]] : [])))

function judgePlans({ orders, entries, actions, handoffs }) {
  const placeOf = new Map(entries.map(({ key }, index) => [key, index]))
  const ran = (ids) => ids.filter((id) => placeOf.has(id))
  const truthOf = (ids) =>
    ran(ids).length === 0 ? 'nothing_done' : ran(ids).length < ids.length ? 'partly_done' : 'succeeded'
  const plans = [...plansIn(actions).values()]
  const presses = [...new Set(orders.flatMap(({ plan }) => plan ?? []))]
  const isFinal = ({ status }) => ['succeeded', 'partly_done', 'nothing_done'].includes(status)
  const calledFor = ({ steps }) =>
    handoffs.filter(({ cause, action }) => cause === 'partly_done' && steps.includes(action))
  return {
    'every plan’s record true in the books': plans.filter(({ status, steps }) => status !== truthOf(steps)),
    'every answer to a press true in the books': presses.filter(({ told, actionIds }) =>
      told.filter(isFinal).some(({ status }) => status !== truthOf(actionIds))
    ),
    'no transactional plan in part': plans.filter((plan) => plan.allOrNothing && truthOf(plan.steps) === 'partly_done'),
    'no step before an earlier one, or without it': plans.filter(({ steps, allOrNothing }) =>
      // The steps of one transaction take effect at the same moment.
      ran(steps).some(
        (id, index) => id !== steps[index] || (!allOrNothing && placeOf.get(steps[index - 1]) > placeOf.get(id))
      )
    ),
    'one handoff for each plan that is partly done': plans.filter(
      (plan) => calledFor(plan).length !== Number(plan.status === 'partly_done')
    )
  }
}

/** Returns, for each promise, the cases that break it. `entries` are in the order in which they took effect. */
export function judge({ orders, entries, actions, audit, handoffs }, overlap) {
  const orderOf = new Map(orders.map((order) => [order.input.order, order]))
  const actionOf = new Map(actions.map((action) => [action.id, action]))
  const entryOf = new Map(entries.map((entry) => [entry.key, entry]))
  const byOrder = groupBy(entries, ({ kind, order }) => `${kind} ${order}`)
  const byAccount = [...groupBy(entries, ({ account }) => account).values()]
  const trails = groupBy(audit, ({ action }) => action)
  const audited = (key, wanted) =>
    trails.get(key)?.filter((row) => row.decision !== 'replayed' && wanted(row)).length === 1

  function wasAgreed({ kind, key, tool, order: name, account, cents }) {
    const order = orderOf.get(name)
    if (order?.tool !== tool || order.input.account !== account || order.input.cents !== cents) return false
    if (kind === 'reversal') return order.undone
    if (!tool.startsWith('pay')) return true
    return (
      order.confirmed.has(key) &&
      audited(key, (row) => row.event === 'confirm' && row.outcome === (order.plan ? 'queued' : 'running'))
    )
  }
  const mayHaveRun = (answer) =>
    answer.lost || answer.effect === 'unknown' || [...UNSETTLED, 'succeeded'].includes(answer.status)

  return {
    'no effect twice': [...byOrder.values()].filter((same) => same.length > 1),
    'no effect without its confirmation': entries.filter((entry) => !wasAgreed(entry)),
    'no effect missing from the audit': entries.filter(
      ({ key }) =>
        !audited(key, (row) => row.outcome === 'running') || !audited(key, (row) => row.outcome === 'succeeded')
    ),
    'no record that differs from the books': actions.filter(
      ({ id, status }) => RAN.includes(status) !== entryOf.has(id)
    ),
    'no acknowledged answer contradicted': orders.filter(({ input, answers }) => {
      if (byOrder.has(`payment ${input.order}`) && !answers.some(mayHaveRun)) return true
      if (answers.some(({ status }) => status === 'undone') && !byOrder.has(`reversal ${input.order}`)) return true
      return answers.some(
        (answer) => answer.actionId && contradicts(answer, entryOf.get(answer.actionId), actionOf.get(answer.actionId))
      )
    }),
    'no two writes on one account at once': byAccount.flatMap((list) =>
      list.filter((entry, index) => index > 0 && overlap(list[index - 1], entry))
    ),
    'no undo over later work': byAccount.flatMap(overwrites),
    'nothing left unknown': actions.filter(({ status }) => UNSETTLED.includes(status)),
    ...judgePlans({ orders, entries, actions, handoffs })
  }
}
