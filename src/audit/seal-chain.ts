import levenshtein from 'js-levenshtein'
import { lastSeals, type Seal, streamSeals } from '../../db/queries/seals.js'
import { invalidField } from '../base/validation.js'
import type { Storage } from '../state/storage.js'
import type { Findings } from './findings.js'
import { headOf, isGenuineSeal } from './seals.js'

interface Expected {
  firstSeal: number
  /** An earlier head, which the chain must still hold. */
  head?: string | undefined
}

/** Two signatures differ in nearly all of their 32 characters, and nobody without the key can make one that is near. */
const MAX_SLIPS = 4

const signatureIn = (head: string): string => head.slice(head.indexOf('-') + 1)

/** Whether `given` is `head` with a few characters wrong, or with another number. */
const isSlipOf = (given: string, head: string): boolean =>
  given !== head && levenshtein(signatureIn(given), signatureIn(head)) <= MAX_SLIPS

async function* followChain(
  { db, keys }: Storage,
  last: number,
  { firstSeal, head }: Expected,
  findings: Findings
): AsyncGenerator<Seal> {
  const fault = (detail: string): void => findings.add('seal', undefined, detail)
  let next = firstSeal
  let previous: Seal | undefined
  let reachedHead = head === undefined || Number.parseInt(head, 10) < firstSeal
  for await (const seal of streamSeals(db, last)) {
    const { number } = seal
    if (number > next) fault(number === next + 1 ? `Seal ${next} is gone.` : `Seals ${next} to ${number - 1} are gone.`)
    next = Math.max(next, number + 1)
    if (!isGenuineSeal(keys, seal)) {
      fault(`Seal ${number} was altered or forged.`)
      continue
    }
    if (previous?.number === number - 1 && seal.previous !== previous.mac) {
      fault(`Seal ${number} does not follow from seal ${previous.number}.`)
    }
    if (head !== undefined && isSlipOf(head, headOf(seal))) {
      throw invalidField('/head', `is mistyped: it is nearly, but not exactly, the digest of seal ${number}`)
    }
    reachedHead ||= headOf(seal) === head
    previous = seal
    yield seal
  }
  if (firstSeal > 1 && next === firstSeal) fault(`The seals from ${firstSeal} on are gone.`)
  if (!reachedHead) fault(`The log does not reach the head ${head}: its end was cut off, or it is another log.`)
}

/** The genuine seals among those that exist now, in order. Whatever is wrong with the chain goes to `findings`. */
export async function openChain(
  storage: Storage,
  expected: Expected,
  findings: Findings
): Promise<AsyncGenerator<Seal>> {
  const [last] = await lastSeals(storage.db, 1)
  return followChain(storage, last?.number ?? 0, expected, findings)
}
