import type { Result } from '../dialog/import/index.js'

const PROGRESS_EVERY_MS = 2000
const MAX_IGNORED_FIELDS = 20

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`

/** Passes on a message now and then, and drops the rest. */
export function progressTo(warn: (line: string) => void): (message: string) => void {
  let last = performance.now()
  return (message) => {
    if (performance.now() - last < PROGRESS_EVERY_MS) return
    last = performance.now()
    warn(message)
  }
}

/** Counts what became of an import's lines, and names each that was not stored. */
export class ImportReport {
  stored = 0
  duplicates = 0
  skipped = 0
  #repeated: { first: number; last: number } | undefined
  readonly #ignored = new Set<string>()

  constructor(private readonly warn: (line: string) => void) {}

  add(line: number, result: Result): void {
    if (result === 'duplicate') {
      this.duplicates++
      this.#repeated = { first: this.#repeated?.first ?? line, last: line }
      return
    }
    this.flush()
    if (result === 'stored') this.stored++
    else {
      this.skipped++
      this.warn(`line ${line}: skipped: ${result.skipped}.`)
    }
  }

  /** Duplicates are named in runs, because on a second import every line is one. */
  flush(): void {
    if (!this.#repeated) return
    const { first, last } = this.#repeated
    this.warn(`${first === last ? `line ${first}` : `lines ${first} to ${last}`}: already stored.`)
    this.#repeated = undefined
  }

  /** `show` makes a field's name safe to print. */
  ignore(field: string, show: (name: string) => string): void {
    if (this.#ignored.has(field) || this.#ignored.size >= MAX_IGNORED_FIELDS) return
    this.#ignored.add(field)
    this.warn(`The field ${show(field)} has no place in the dialog log, and is left out.`)
  }

  toString(): string {
    const [duplicates, skipped] = [this.duplicates, this.skipped].map((count) => count.toLocaleString('en'))
    return `Imported ${counted(this.stored, 'turn')}; ${duplicates} already stored, ${skipped} skipped`
  }
}
