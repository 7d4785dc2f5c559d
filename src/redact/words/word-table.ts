import { noTags, type Tags } from '../tags.js'

const SPACE = 32

/**
 * Says which lists hold a word. It keeps two hashes of a word and not the word, so it takes a fraction of a `Map`'s
 * memory and time. Fewer than one unlisted word in a billion passes for a listed one.
 */
export class WordTable<List extends string> {
  readonly #checks: Int32Array
  /** For each slot, the lists that hold its word. Words that are in the same lists share one object. */
  readonly #lists: (Tags<List> | undefined)[]
  /** The second hash of the word that `#slotOf` last read. */
  #check = 0

  constructor(lists: Record<List, string>) {
    const entries = Object.entries(lists) as [List, string][]
    // A word and its separator average more than six characters, so the table never fills.
    const size = 2 ** Math.ceil(Math.log2(entries.reduce((sum, [, words]) => sum + words.length, 64) / 6))
    this.#checks = new Int32Array(size)
    this.#lists = Array.from({ length: size })
    for (const [list, words] of entries) this.#add(list, words)
  }

  #add(list: List, words: string): void {
    const shared = new Map<Tags<List>, Tags<List>>()
    for (let start = 0, end = 0; start < words.length; start = ++end) {
      while (words.charCodeAt(end) > SPACE) end++
      if (end === start) continue
      const slot = this.#slotOf(words, start, end)
      const before = this.#lists[slot] ?? noTags()
      if (!shared.has(before)) shared.set(before, before.with([list]))
      this.#checks[slot] = this.#check
      this.#lists[slot] = shared.get(before)
    }
  }

  /** The slot that holds a word, or the empty one where it would go. */
  #slotOf(text: string, start: number, end: number): number {
    let hash = 0x811c9dc5 | 0
    let check = end - start
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
      check = Math.imul(check ^ text.charCodeAt(at), 0x5bd1e995)
      check ^= check >>> 15
    }
    this.#check = check
    const mask = this.#checks.length - 1
    let slot = (hash ^ (hash >>> 16)) & mask
    while (this.#lists[slot] && this.#checks[slot] !== check) slot = (slot + 1) & mask
    return slot
  }

  get(word: string): Tags<List> {
    return this.#lists[this.#slotOf(word, 0, word.length)] ?? noTags()
  }
}
