import { createHash } from 'node:crypto'

/** A repeatable stream of choices. */
export function seeded(seed) {
  let drawn = 0
  const next = () => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32
  return {
    next,
    chance: (share) => next() < share,
    pick: (list) => list[Math.floor(next() * list.length)],
    /** From pairs of a weight and a value. */
    weighted(pairs) {
      let left = next() * pairs.reduce((sum, [weight]) => sum + weight, 0)
      return pairs.find(([weight]) => (left -= weight) < 0)[1]
    }
  }
}
