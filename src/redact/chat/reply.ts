import type { Chunk } from '../text/chunks.js'
import type { Scan } from '../text/scan.js'

/** An answer stands within so many tokens of the start of its turn. */
export const REACH = 40
export const SHORT = 8

/** One user turn, with the parts of it that no rule has claimed. */
export interface Reply {
  scan: Scan
  chunks: Chunk[]
  isFree: (i: number) => boolean
}

export const isSmallTalk = (scan: Scan, i: number): boolean => scan.is(i, 'common', 'filler', 'link')

/** The words of a short reply that are left after its small talk: "it's lighthouse". */
export function markRemainingWords({ scan, isFree }: Reply, type: string): void {
  if (scan.tokens.length > SHORT || scan.text.includes('?')) return
  const isWord = (i: number): boolean => isFree(i) && !isSmallTalk(scan, i) && scan.at(i).cue.isEmpty
  const [run] = scan.runs(SHORT, isWord, (i) => /^[ '-]?$/.test(scan.gap(i)))
  if (!run || !scan.endsClause(run.last)) return
  const isStated = scan.opensClause(run.first) || scan.is(run.first - 1, 'link') || scan.word(run.first - 1) === 'its'
  if (isStated) scan.markTokens(type, run.first, run.last)
}
