import type { Place, Result } from '../dialog/import/record.js'

const PROGRESS_EVERY_MS = 2000
const MAX_IGNORED_FIELDS = 50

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

/** Counts what became of an import's messages, and names each that was not stored. */
export class ImportReport {
  stored = 0
  duplicates = 0
  skipped = 0
  readonly #repeatedLines: number[] = []
  readonly #omitted = new Map<string, number>()
  readonly #ignored = new Set<string>()

  constructor(private readonly warn: (line: string) => void) {}

  /** Something was skipped, or the file had messages and none of them was a turn. */
  get hasFaults(): boolean {
    return this.skipped > 0 || (this.stored + this.duplicates === 0 && this.#omitted.size > 0)
  }

  add({ line, item }: Place, result: Result): void {
    if (result === 'stored') this.stored++
    else if (result === 'duplicate') {
      this.duplicates++
      if (item === undefined) this.#repeatedLines.push(line)
    } else if ('omitted' in result) this.#omitted.set(result.omitted, (this.#omitted.get(result.omitted) ?? 0) + 1)
    else {
      this.skipped++
      this.warn(`line ${line}${item === undefined ? '' : `, message ${item}`}: skipped: ${result.skipped}.`)
    }
  }

  /** Duplicates are named in runs, because on a second import every line is one. */
  finish(): void {
    const lines = [...new Set(this.#repeatedLines)].sort((a, b) => a - b)
    let first = lines[0]
    for (const [index, last] of lines.entries()) {
      if (lines[index + 1] === last + 1) continue
      this.warn(`${first === last ? `line ${first}` : `lines ${first} to ${last}`}: already stored.`)
      first = lines[index + 1]
    }
    for (const [kind, count] of this.#omitted) this.warn(`Left out: ${kind} (${count.toLocaleString('en')}).`)
  }

  /** `show` makes a field's name safe to print. */
  ignore(field: string, show: (name: string) => string): void {
    if (this.#ignored.has(field) || this.#ignored.size > MAX_IGNORED_FIELDS) return
    this.#ignored.add(field)
    if (this.#ignored.size > MAX_IGNORED_FIELDS) this.warn('Further fields have no place in the dialog log either.')
    else this.warn(`The field ${show(field)} has no place in the dialog log, and is left out.`)
  }

  toString(): string {
    const [duplicates, skipped] = [this.duplicates, this.skipped].map((count) => count.toLocaleString('en'))
    return `Imported ${counted(this.stored, 'turn')}; ${duplicates} already stored, ${skipped} skipped`
  }
}
