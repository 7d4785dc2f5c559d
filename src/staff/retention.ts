import { addPartitionsAhead } from '../../db/queries/partitions.js'
import * as purge from '../../db/queries/purge.js'
import {
  dropPartition,
  type Log,
  listWorthVacuuming,
  oldestExpiredEnd,
  readRetention,
  saveRetention,
  vacuum
} from '../../db/queries/retention.js'
import { auditCutoff, dialogCutoff } from '../audit/cutoffs.js'
import { advanceAuditHorizon } from '../audit/horizon.js'
import { DAY, HOUR, SECOND } from '../base/time.js'
import { forgetIdleChats } from '../dialog/forget.js'
import { clockSkewMs } from './alerts.js'
import type { StaffServices } from './services.js'

const KEY_LIFETIME_MS = 72 * HOUR
const JOB_LIFETIME_MS = 30 * DAY
const ROWS_AT_ONCE = 1000
/** Their users' tool calls wait while chats are being purged. */
const CHATS_AT_ONCE = 100
const BATCHES_A_PASS = 50

/** One batch of one kind of work. True if there may be more. */
type Step = () => Promise<boolean>

async function publishSettings({ db, settings, log }: StaffServices): Promise<void> {
  const { dialogDays, auditDays } = settings.retention
  const { patterns, redact, known } = settings.dialog ?? {}
  const ownRules = Boolean(patterns?.length || redact || known)
  const { turns, audit } = await readRetention(db)
  if (turns.days !== dialogDays || turns.ownRules !== ownRules)
    await saveRetention(db, 'turns', { days: dialogDays, ownRules })
  if (audit.days !== auditDays) await saveRetention(db, 'audit', { days: auditDays })
  if (audit.floor > auditDays) {
    const remedy = `To shorten it, run: toolgate roles --audit-days ${auditDays}`
    log.warn({}, `the database keeps the audit for ${audit.floor} days, longer than \`retention.auditDays\`. ${remedy}`)
  }
}

async function dropOldest(gate: StaffServices, log: Log, cutoff: number): Promise<boolean> {
  const ends = await oldestExpiredEnd(gate.db, log, cutoff)
  if (ends === undefined) return false
  if (log === 'audit') await advanceAuditHorizon(gate, ends)
  if (await dropPartition(gate.db, log, ends)) return true
  if ((await oldestExpiredEnd(gate.db, log, ends)) === undefined) return true
  gate.log.warn({ table: log }, 'a long query kept an expired partition from being dropped; the next pass tries again')
  return false
}

function chatStep(gate: StaffServices, now: number): Step {
  const { repeatWindowSeconds } = gate.settings
  const undoWindows = [...gate.tools.values()].map(({ undoWindowSeconds }) => undoWindowSeconds)
  // Whole days, so that a chat's row outlives the partitions that hold its turns.
  const quiet = Math.min(Math.floor(dialogCutoff(gate) / DAY) * DAY, now - KEY_LIFETIME_MS)
  const actions = Math.min(quiet, now - Math.max(repeatWindowSeconds, ...undoWindows) * SECOND)
  let cursor: string | undefined
  return async () => {
    const seen = await purge.purgeChats(gate.db, { quiet, actions: Math.max(0, actions) }, cursor, CHATS_AT_ONCE)
    cursor = seen.at(-1)
    return seen.length === CHATS_AT_ONCE
  }
}

/** Every cutoff is fixed here, so that a clock which jumps during the pass changes none. */
function stepsOf(gate: StaffServices): Step[] {
  const [now, dialog, audit] = [gate.now(), dialogCutoff(gate), auditCutoff(gate)]
  const rows =
    (remove: typeof purge.purgeKeys, before: number): Step =>
    async () =>
      (await remove(gate.db, before, ROWS_AT_ONCE)) === ROWS_AT_ONCE
  return [
    forgetIdleChats(gate, now),
    () => dropOldest(gate, 'turns', dialog),
    () => dropOldest(gate, 'audit', audit),
    rows(purge.purgeReleasedTurns, dialog),
    rows(purge.purgeCopies, dialog),
    rows(purge.purgeRecords, audit),
    rows(purge.purgeKeys, now - KEY_LIFETIME_MS),
    rows(purge.purgeJobs, now - JOB_LIFETIME_MS),
    chatStep(gate, now),
    rows(purge.purgeActors, now - KEY_LIFETIME_MS)
  ]
}

async function repeat(gate: StaffServices, step: Step): Promise<boolean> {
  for (let batch = 0; batch < BATCHES_A_PASS; batch++) if (gate.tasks.closing || !(await step())) return false
  return true
}

/** One bounded pass, safe on several instances at once. True asks for another straight away. */
export async function enforceRetention(gate: StaffServices): Promise<boolean> {
  const { db } = gate
  await addPartitionsAhead(db)
  await publishSettings(gate)
  await gate.store.ping()
  // Either clock may be the wrong one, and what is deleted does not come back.
  if (clockSkewMs(gate)) {
    gate.alert({ code: 'clock_skew' })
    return false
  }
  let more = false
  const failures: unknown[] = []
  for (const step of stepsOf(gate)) {
    try {
      more = (await repeat(gate, step)) || more
    } catch (error) {
      // One kind of row that cannot be deleted must not keep the others past their time.
      failures.push(error)
    }
  }
  if (failures.length > 0) throw failures[0]
  // The embedded database has no autovacuum. A table at a time, because requests share its one connection.
  if (db.embedded && !more)
    for (const table of await listWorthVacuuming(db)) if (!gate.tasks.closing) await vacuum(db, table)
  return more
}
