const SPACE = 32

/**
 * Maps words to sixteen bits each. It holds two hashes of a word and not the word, so it takes a fraction of a `Map`'s
 * memory, and finds a word inside a text without cutting it out. Fewer than one unlisted word in a billion passes for a listed one.
 */
export class WordTable {
  readonly #checks: Int32Array
  readonly #bits: Uint16Array
  /** The second hash of the word that `#slotOf` last read. */
  #check = 0

  /** Takes lists of words that are separated by white space, each with its bit. */
  constructor(lists: readonly (readonly [words: string, bit: number])[]) {
    // A word and its separator average more than six characters, so the table never fills.
    const size = 2 ** Math.ceil(Math.log2(lists.reduce((sum, [words]) => sum + words.length, 64) / 6))
    this.#checks = new Int32Array(size)
    this.#bits = new Uint16Array(size)
    for (const [words, bit] of lists) this.#add(words, bit)
  }

  #add(words: string, bit: number): void {
    for (let start = 0, end = 0; start < words.length; start = ++end) {
      while (words.charCodeAt(end) > SPACE) end++
      if (end === start) continue
      const slot = this.#slotOf(words, start, end)
      this.#checks[slot] = this.#check
      this.#bits[slot] = (this.#bits[slot] ?? 0) | bit
    }
  }

  /** The slot that holds a word, or the empty one where it would go. */
  #slotOf(text: string, start: number, end: number): number {
    let hash = 0x811c9dc5 | 0
    let check = end - start
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at)
      hash = Math.imul(hash ^ code, 0x01000193)
      check = Math.imul(check ^ code, 0x5bd1e995)
      check ^= check >>> 15
    }
    this.#check = check
    const mask = this.#bits.length - 1
    let slot = (hash ^ (hash >>> 16)) & mask
    while (this.#bits[slot] !== 0 && this.#checks[slot] !== check) slot = (slot + 1) & mask
    return slot
  }

  get(text: string, start: number, end: number): number {
    return this.#bits[this.#slotOf(text, start, end)] ?? 0
  }
}
