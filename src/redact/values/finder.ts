import type { Hash, Value } from './value.js'

/** What a list of values holds, arranged so that the cost of searching a text does not depend on how many there are. */
class Index {
  readonly byHash = new Map<string, Value[]>()
  readonly checksumsByLength = new Map<number, Set<number>>()
  readonly digitsByLength = new Map<number, Set<number>>()
  readonly endingsByChecksum = new Map<number, Set<string>>()
  readonly types = new Set<string>()

  constructor(values: readonly Value[]) {
    const add = <T>(map: Map<number, Set<T>>, key: number, item: T): unknown =>
      map.set(key, (map.get(key) ?? new Set<T>()).add(item))
    for (const value of values) {
      const { type, hash, length, digits = 0, checksum, ending } = value
      this.byHash.set(hash, [...(this.byHash.get(hash) ?? []), value])
      this.types.add(type)
      if (checksum === undefined) add(this.digitsByLength, length, digits)
      else if (ending === undefined) add(this.checksumsByLength, length, checksum)
      else add(this.endingsByChecksum, checksum, ending)
    }
  }
}

const indexes = new WeakMap<readonly Value[], Index>()

/** A list is never changed in place, so its index lasts as long as it does. */
export function indexOf(values: readonly Value[]): Index {
  const index = indexes.get(values) ?? new Index(values)
  indexes.set(values, index)
  return index
}

/** Looks up the parts of one text in some lists of values. */
export class Finder {
  readonly indexes: Index[]
  readonly #found = new Map<string, Value[]>()

  constructor(
    lists: readonly (readonly Value[])[],
    private readonly hash: Hash,
    private readonly select: (values: Value[]) => Value[] = (values) => values
  ) {
    this.indexes = lists.filter((values) => values.length > 0).map(indexOf)
  }

  find(key: string): Value[] {
    let values = this.#found.get(key)
    if (!values) {
      const hash = this.hash(key)
      this.#found.set(key, (values = this.select(this.indexes.flatMap(({ byHash }) => byHash.get(hash) ?? []))))
    }
    return values
  }

  /** The values without a checksum that a key is. */
  findWhole(key: string, digits: number): Value[] {
    return this.hasShape(key.length, digits) ? this.find(key).filter(({ checksum }) => checksum === undefined) : []
  }

  hasShape(length: number, digits: number): boolean {
    return this.indexes.some(({ digitsByLength }) => digitsByLength.get(length)?.has(digits))
  }
}
