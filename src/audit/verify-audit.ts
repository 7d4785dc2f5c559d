import { type Copy, findCopies, streamAudit } from '../../db/queries/audit-stream.js'
import { matching, type Period } from '../../db/queries/conditions.js'
import { type Listed, listedIn, printOf, type Seal } from '../../db/queries/seals.js'
import type { AuditRow } from '../../db/rows.js'
import { DAY } from '../base/time.js'
import type { Verification } from '../contract/audit.js'
import { auditMac } from '../state/audit-row.js'
import type { Storage } from '../state/storage.js'
import { Findings } from './findings.js'
import { readAuditHorizon } from './horizon.js'
import { openChain } from './seal-chain.js'
import { headOf } from './seals.js'

export interface VerifyOptions {
  /** Absent: every tenant. */
  tenant?: string | undefined
  head?: string | undefined
  maxFaults?: number
  signal?: AbortSignal
}

type Horizon = Awaited<ReturnType<typeof readAuditHorizon>>

/** Walks the rows and the seals side by side, both in order of `seq`, with one seal in memory. */
class Comparison {
  rows = 0
  unsealedRows = 0
  /** The days on which there are genuine rows. */
  readonly days = new Set<number>()
  /** The seal that covers the current row or comes after it; past the end, the last one. */
  seal: Seal | undefined
  #ended = false
  #listed: Listed[] = []
  #next = 0
  /** Rows up to here had seals that retention pruned, or were never numbered by the database. */
  #start = 0

  constructor(
    private readonly storage: Storage,
    private readonly tenant: string | undefined,
    private readonly chain: AsyncGenerator<Seal>,
    private readonly horizon: Horizon,
    private readonly findings: Findings
  ) {}

  /** Rows that share a `seq` are on one page. */
  async compare(page: readonly AuditRow[]): Promise<void> {
    for (let from = 0, to = 1; from < page.length; from = to++) {
      const { seq } = page[from] as AuditRow
      while (page[to]?.seq === seq) to++
      if (!this.#ended && !(this.seal && seq <= this.seal.through)) await this.reach(seq)
      this.#comparePlace(seq, page.slice(from, to), this.#take(seq))
    }
    this.rows += page.length
  }

  async reach(seq: number): Promise<void> {
    while (!this.#ended && !(this.seal && seq <= this.seal.through)) {
      this.#take(Number.POSITIVE_INFINITY)
      const covered = this.seal?.through ?? 0
      const { done, value: seal } = await this.chain.next()
      this.#ended = done === true
      if (done || seal.through <= covered) continue
      if (seal.number === this.horizon.firstSeal) this.#start = seal.after
      this.seal = seal
      this.#listed = listedIn(seal, this.tenant).filter((listed) => listed.seq > covered)
      this.#next = 0
    }
  }

  /** What the seal lists at `seq`. Whatever it lists before that has not turned up. */
  #take(seq: number): Listed[] {
    const here: Listed[] = []
    for (let listed = this.#listed[this.#next]; listed && listed.seq <= seq; listed = this.#listed[++this.#next]) {
      if (listed.seq === seq) here.push(listed)
      else this.#miss(listed)
    }
    return here
  }

  #miss(listed: Listed): void {
    if (listed.day * DAY >= this.horizon.before) this.findings.missing(listed)
  }

  #comparePlace(seq: number, rows: AuditRow[], listed: Listed[]): void {
    const { findings, seal } = this
    const isUnsealed = !seal || seq > seal.through
    // Not so where its seal is gone, which is a fault of its own.
    const mustBeListed = !isUnsealed && seq > seal.after
    if (isUnsealed) this.unsealedRows += rows.length
    let altered = 0
    let taken = false
    for (const row of rows) {
      if (row.mac !== auditMac(this.storage.keys, row)) {
        altered++
        continue
      }
      this.days.add(Math.floor(row.at / DAY))
      const print = printOf(row.mac)
      const match = listed.findIndex((entry) => entry.print === print)
      if (match >= 0) listed.splice(match, 1)
      else if (mustBeListed || (seq <= this.#start && row.at >= this.horizon.before)) findings.stray({ seq, print })
      if (taken && (match >= 0 || !mustBeListed)) findings.add('inserted', seq, 'Another row has the same number.')
      taken ||= match >= 0 || !mustBeListed
    }
    for (; altered > 0; altered--) {
      if (listed.pop() || !(mustBeListed || isUnsealed)) {
        findings.add('edited', seq, 'It does not match its signature: it was edited, or forged before it was sealed.')
      } else if (mustBeListed) findings.add('inserted', seq, 'The gate neither signed nor sealed it.')
      else findings.add('inserted', seq, 'It does not match its signature: it was forged, or edited before sealing.')
    }
    for (const entry of listed) this.#miss(entry)
  }
}

/** Periods of at most a week that cover the days, so that the database sorts no more than that at once. */
function weeksOf(days: Iterable<number>): Period[] {
  // Day 4 was a Monday, as is the first day of every partition.
  const mondays = new Set([...days].map((day) => day - ((day + 3) % 7)))
  return [...mondays].map((day) => ({ from: day * DAY, to: (day + 7) * DAY }))
}

async function verifyOnce(storage: Storage, horizon: Horizon, options: VerifyOptions): Promise<Verification> {
  const { db } = storage
  const { tenant, head, maxFaults = 1000, signal } = options
  const findings = new Findings(maxFaults)
  if (horizon.forged) findings.add('seal', undefined, 'The marker of what retention removed was altered or forged.')
  // The chain's end is fixed before the rows', so that rows which arrive meanwhile are at worst unsealed.
  const chain = await openChain(storage, { firstSeal: horizon.firstSeal, head: head?.trim().toLowerCase() }, findings)
  const comparison = new Comparison(storage, tenant, chain, horizon, findings)
  for await (const page of streamAudit(db, matching(db.tables.audit.tenant, tenant))) {
    signal?.throwIfAborted()
    await comparison.compare(page)
  }
  await comparison.reach(Number.POSITIVE_INFINITY)
  let copies: Copy[] = []
  for (const week of weeksOf(comparison.days)) {
    signal?.throwIfAborted()
    if (copies.length <= maxFaults) copies = copies.concat(await findCopies(db, tenant, week, maxFaults + 1))
  }
  const { rows, unsealedRows, seal } = comparison
  const { ok, ...faults } = findings.conclude(copies)
  return { ok, rows, unsealedRows, ...(seal && { head: headOf(seal) }), ...faults }
}

/** Checks every row against its signature and its seal, and every seal against the one before. Changes nothing. */
export async function verifyAudit(storage: Storage, options: VerifyOptions = {}): Promise<Verification> {
  const horizon = await readAuditHorizon(storage)
  const verification = await verifyOnce(storage, horizon, options)
  // Retention may have removed rows and seals meanwhile.
  const isOutdated = !verification.ok && (await readAuditHorizon(storage)).before > horizon.before
  return isOutdated ? verifyAudit(storage, options) : verification
}
