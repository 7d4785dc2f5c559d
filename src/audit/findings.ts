import type { Copy } from '../../db/queries/audit-stream.js'
import type { Verification } from '../contract/audit.js'

type Fault = Verification['faults'][number]
interface Placed {
  seq: number
  print: string
}

/** Collects what verification finds, in bounded memory, and tells a moved row from a deletion and an insertion. */
export class Findings {
  readonly #faults: Fault[] = []
  readonly #missing: Placed[] = []
  readonly #strays: Placed[] = []
  #overflow = false

  constructor(readonly limit: number) {}

  add(kind: Fault['kind'], seq: number | undefined, detail: string): void {
    this.#keep(this.#faults, { kind, ...(seq !== undefined && { seq }), detail })
  }

  /** A sealed row that is not in its place. */
  missing(row: Placed): void {
    this.#keep(this.#missing, row)
  }

  /** A genuine row in a place that no seal gives it. */
  stray(row: Placed): void {
    this.#keep(this.#strays, row)
  }

  /** Faults of the seals come first, then those of rows, in order. */
  conclude(copies: readonly Copy[]): Pick<Verification, 'ok' | 'faults' | 'moreFaults'> {
    const all = [...this.#faults, ...this.#misplaced()]
    const bySeq = new Map(all.map((fault) => [fault.seq, fault]))
    for (const { seq, original } of copies) {
      const known = bySeq.get(seq)
      // If the earlier of the two is the intruder, the later one is the real row.
      if (bySeq.get(original)?.kind === 'inserted' || (known && known.kind !== 'edited')) continue
      const fault = { kind: 'inserted', seq, detail: `It is a copy of row ${original}.` } as const
      if (known) Object.assign(known, fault)
      else all.push(fault)
    }
    all.sort((a, b) => (a.seq ?? Number.MIN_SAFE_INTEGER) - (b.seq ?? Number.MIN_SAFE_INTEGER))
    const more = this.#overflow || all.length > this.limit
    return { ok: all.length === 0, faults: all.slice(0, this.limit), ...(more && { moreFaults: true }) }
  }

  #misplaced(): Fault[] {
    const places = new Map<string, number[]>()
    for (const { print, seq } of this.#missing) places.set(print, [...(places.get(print) ?? []), seq])
    const strays = this.#strays.map(({ seq, print }): Fault => {
      const place = places.get(print)?.shift()
      return place === undefined
        ? { kind: 'inserted', seq, detail: 'It was not here when this part of the log was sealed.' }
        : { kind: 'reordered', seq, detail: `It was sealed as row ${place}.` }
    })
    const gone = [...places.values()].flat()
    return [...strays, ...gone.map((seq): Fault => ({ kind: 'deleted', seq, detail: 'It was sealed, and is gone.' }))]
  }

  #keep<T>(list: T[], item: T): void {
    if (list.length < this.limit) list.push(item)
    else this.#overflow = true
  }
}
