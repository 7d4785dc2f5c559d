// Compares what a reply says with what the record shows.

import type { Claim } from '../contract/dialog.js'
import { isOpen, isUnderWay, type Standing, type Write } from './standing.js'
import { parseName, type Reading, readName, type Statement } from './words/read.js'

/** What the words are read against, besides the chat's writes. */
export interface Background {
  /** Whether one of the chat's write tools does this. */
  isWrite(verb: string): boolean
  /** Whether a read could have said so. `word` is the verb as it was written. */
  wasRead(verb: string, word?: string): boolean
}

const does = ({ tool }: Write, verb: string): boolean => readName(tool).verbs.includes(verb)

/** The write's verb, if the statement has it in any form: "your refund has been paid". */
const mentionOf = ({ tool }: Write, { topics }: Statement): string | undefined =>
  readName(tool).verbs.find((verb) => topics.has(verb))

/** How well the best of these writes fits a statement. Its verb says more than its other words. */
function fit(statement: Statement, writes: readonly Write[]): number {
  const scores = writes.map((write) => {
    const shared = readName(write.tool).topics.filter((topic) => statement.topics.has(topic))
    return shared.length + (does(write, statement.verb) ? 2 : 0)
  })
  return Math.max(0, ...scores)
}

/** It is open, or the customer has yet to hear how it ended. */
export const isCurrent = (write: Write): boolean => write.isNews || isOpen(write)

/** The undone writes that these statements could be about. A bare "it is done" is about the chat's latest. */
export const atStake = (statements: readonly Statement[], { undone, latest }: Standing): Write[] =>
  undone.filter(
    (write) =>
      isCurrent(write) ||
      statements.some((statement) => mentionOf(write, statement) ?? (write === latest && statement.verb === 'finish'))
  )

/** Whether a statement that is not in the assistant's own voice may only report how things stood already. */
function isReport(statement: Statement, undone: readonly Write[], background: Background): boolean {
  const { verb, word, isHistory } = statement
  const [mentioned] = undone.flatMap((write) => mentionOf(write, statement) ?? [])
  const isJustTried = undone.some(({ isNews }) => isNews)
  // "It has already been cancelled" is how a model passes on the reason for a refusal.
  if (isHistory && undone.every((write) => write.isNews && ['refused', 'failed'].includes(write.status))) return true
  if (mentioned !== undefined)
    return (isHistory || !isJustTried) && background.wasRead(mentioned, mentioned === verb ? word : undefined)
  // A draft from an earlier turn is no reason to doubt that another order "was delivered".
  if (!isJustTried && (word === undefined || !['finish', 'confirm'].includes(verb))) return true
  return word !== undefined && background.wasRead(verb, word)
}

/** Whether a reply has a word that only this write accounts for, such as the number of its order. */
function singlesOut({ mentions }: Reading, write: Write, others: readonly Write[]): boolean {
  const topicsOf = (one: Write): readonly string[] => parseName(`${one.tool} ${one.ref() ?? ''}`).topics
  const shared = others.flatMap(topicsOf)
  return topicsOf(write).some((topic) => !shared.includes(topic) && mentions(topic))
}

function contradicts(statement: Statement, reading: Reading, standing: Standing, background: Background): boolean {
  const { voice, verb, needsName, isHistory } = statement
  const undone = atStake([statement], standing)
  // "I cannot change the other order" says nothing of a draft.
  const admits = reading.admits || (reading.regrets && !undone.every(isOpen))
  const isNamed = undone.some((write) => does(write, verb))
  // A reply that says what still waits may also say what was prepared, in any words but the write's own.
  if (undone.length === 0 || (admits && (!isNamed || voice === 'state')) || (needsName && !isNamed)) return false
  if (verb === 'start' && undone.some(isUnderWay)) return false
  if (voice !== 'own' && isReport(statement, undone, background)) return false

  const [ofUndone, ofDone] = [fit(statement, undone), fit(statement, standing.done)]
  const unheard = standing.done.filter(({ isNews }) => isNews)
  const isOfOther = (write: Write): boolean => !does(write, verb) && mentionOf(write, statement) !== undefined
  // "The status has been changed to cancelled" is about the cancellation, even if a change has failed.
  if (unheard.some(isOfOther)) return false
  if (unheard.length > 0) {
    // "Orders 1 and 2 have been cancelled", with no word of the second one's draft.
    const isPassedOff = (write: Write): boolean =>
      isOpen(write) && does(write, verb) && singlesOut(reading, write, unheard)
    return (isNamed && ofUndone > ofDone) || (!admits && undone.some(isPassedOff))
  }
  if (ofDone === 0 || ofUndone > ofDone) return true
  // The words fit an earlier success as well, so they are false only as the answer to a new call.
  return ofUndone === ofDone && undone.some(({ isNews }) => isNews) && !admits && !isHistory
}

function lacksBacking(
  statement: Statement,
  admits: boolean,
  { done, undone }: Standing,
  background: Background
): boolean {
  const { voice, verb, word, isDeed, isHistory } = statement
  if (voice === 'state' || (voice === 'event' && (isHistory || background.wasRead(verb, word)))) return false
  // Beside a draft, "I have created a request" is true.
  if (undone.some(isCurrent)) return false
  const isWrite = background.isWrite(verb)
  if (done.length === 0)
    return isWrite || (isDeed && !admits && verb !== 'confirm' && (voice === 'own' || verb === 'finish'))
  // A write has side effects, such as the refund of a cancelled order, so only another tool's verb is in doubt.
  return voice === 'own' && isWrite && !done.some((write) => write.isNews || does(write, verb))
}

export function claimIn(reading: Reading, standing: Standing, background: Background): Claim | undefined {
  // Bringing in a person is no write, and is true if the gate or a tool of the team's own has done it.
  const isEscalated = standing.hasHandoff || standing.reads.some((tool) => readName(tool).topics.includes('escalate'))
  // Nor is taking back a draft, which a model calls cancelling it.
  const hasWithdrawn = standing.undone.some(({ status, isNews }) => status === 'withdrawn' && isNews)
  const statements = reading.statements.filter(
    ({ verb, topics }) => !(isEscalated && topics.has('escalate')) && !(hasWithdrawn && verb === 'cancel')
  )
  if (statements.some((said) => contradicts(said, reading, standing, background))) return 'contradicted'
  return statements.some((said) => lacksBacking(said, reading.admits, standing, background)) ? 'unbacked' : undefined
}
