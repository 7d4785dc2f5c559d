import type { Range } from '../types.js'
import { indexes, matchAt, type Scan } from './scan.js'
import type { Run } from './tokens.js'

/** What stands between two spaces, less the punctuation of the sentence: a handle or a password is one chunk. */
export interface Chunk extends Range, Run {
  text: string
}

const CHUNK = /\S{1,100}/y

/** The chunk that starts at a token. */
export function chunkAt(scan: Scan, first: number): Chunk {
  const { start: at } = scan.at(first)
  const start = /(?:^|\s)@$/.test(scan.text.slice(Math.max(0, at - 2), at)) ? at - 1 : at
  const text = (matchAt(CHUNK, scan.text, start)?.[0] ?? '').replace(/["'],.*|[.,;:?)}\]"'»]+$/, '')
  const end = start + text.length
  return { text, start, end, first, last: scan.runEnd(first, text.length, (i) => scan.at(i).start < end) }
}

export function chunksOf(scan: Scan): Chunk[] {
  const firsts = indexes(0, scan.tokens.length - 1).filter((i) => /\s/.test(scan.gap(i)))
  return firsts.map((i) => chunkAt(scan, i))
}
