// An audit log that a test fills, seals and tampers with by hand, with no background work.
import { randomBytes, randomUUID } from 'node:crypto'
import { appendAudit } from '#dist/db/queries/audit'
import { resolveLocation } from '#dist/src/app/settings'
import { sealAudit } from '#dist/src/audit/seals'
import { verifyAudit } from '#dist/src/audit/verify-audit'
import { DAY } from '#dist/src/base/time'
import { Keyring } from '#dist/src/crypto/keyring'
import { signAudit } from '#dist/src/state/audit-row'
import { closeStorage, openStorage } from '#dist/src/state/storage'
import { freshDatabase } from '../support/database.js'

const COLUMNS = `at, actor, approver, operator, session, action, key, mac, duration, tenant, event, decision, tool,
  version, policy, mode, code, reason, outcome, target`

/** SQL that copies a row, to the given `seq` or to the end. */
export const copyRow = (from, to = `nextval('toolgate.audit_seq_seq')`) =>
  `insert into toolgate.audit (seq, ${COLUMNS}) select ${to}, ${COLUMNS} from toolgate.audit where seq = ${from}`

export const UNGUARD = 'alter table toolgate.audit disable trigger append_only'

/** Signs and appends rows as the gate does, at any time. */
export async function appendRows({ db, keys }, notes) {
  const rows = notes.map(({ at = Date.now(), ...note }) =>
    signAudit(keys, at, { tenant: 'north', event: 'call', decision: 'allowed', session: randomUUID(), ...note })
  )
  for (const day of new Set(rows.map(({ at }) => Math.floor(at / DAY)))) {
    await db.orm.execute(`select toolgate.add_partition('audit', date 'epoch' + ${day})`)
  }
  await appendAudit(db, rows)
}

export const openBare = (options) => openStorage(resolveLocation(options), { info() {}, warn() {}, error() {} })

export async function openLog(t) {
  const fresh = await freshDatabase()
  const storage = await openBare(fresh.options)
  t.teardown(() => closeStorage(storage).then(fresh.drop))
  const query = async (text) => [...(await storage.db.orm.execute(text))]
  await query(UNGUARD)
  const log = {
    storage,
    options: fresh.options,
    query,
    append: (count, note = {}) => appendRows(storage, Array(count).fill(note)),
    seal: () => sealAudit(storage),
    verify: (options) => verifyAudit(storage, options),
    /** Each fault as `kind seq`. */
    faults: async (options) => (await log.verify(options)).faults.map(({ kind, seq = '' }) => `${kind} ${seq}`.trim()),
    /** An empty log under a new key, then `seals` seals of ten rows. */
    async reset(seals = 0) {
      storage.keys = new Keyring(randomBytes(32))
      storage.seen = {}
      for (const table of ['audit', 'audit_seals', 'audit_horizon']) await query(`delete from toolgate.${table}`)
      await query(`select setval('toolgate.audit_seq_seq', 1, false)`)
      for (let made = 0; made < seals; made++) await log.append(10).then(log.seal)
    }
  }
  return log
}
