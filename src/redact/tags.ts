/** A few names, such as the classes of a word or the things that a question asks for. It never changes. */
export class Tags<Name extends string> {
  readonly names: readonly Name[]
  readonly isEmpty: boolean

  constructor(names: readonly Name[] = []) {
    this.names = names
    this.isEmpty = names.length === 0
  }

  /** Whether it has any of these. */
  has(...wanted: Name[]): boolean {
    return this.hasAny(wanted)
  }

  hasAny(wanted: readonly Name[]): boolean {
    if (this.isEmpty) return false
    for (let i = 0; i < this.names.length; i++)
      for (let j = 0; j < wanted.length; j++) if (this.names[i] === wanted[j]) return true
    return false
  }

  /** Whether it has anything that is not among these. */
  hasOtherThan(...allowed: Name[]): boolean {
    return this.names.some((name) => !allowed.includes(name))
  }

  with(added: readonly Name[]): Tags<Name> {
    if (added.length === 0) return this
    const fresh = added.filter((name) => !this.names.includes(name))
    return fresh.length === 0 ? this : new Tags([...this.names, ...fresh])
  }

  without(removed: readonly Name[]): Tags<Name> {
    return this.hasAny(removed) ? new Tags(this.names.filter((name) => !removed.includes(name))) : this
  }

  only(kept: readonly Name[]): Tags<Name> {
    return this.isEmpty ? this : new Tags(this.names.filter((name) => kept.includes(name)))
  }
}

const EMPTY = new Tags()

export const noTags = <Name extends string>(): Tags<Name> => EMPTY as Tags<Name>
