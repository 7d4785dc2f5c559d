import { isOrdinary } from '../names/words.js'
import { type Chunk, chunkAt } from '../text/chunks.js'
import { indexes, type Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'

const REACH = 4
const HANDLE = /^@?[\p{L}\d][\p{L}\d._#-]{2,39}$/u
const NO_HANDLE =
  /^\d+(?:st|nd|rd|th|[ap]m)$|^(?:e\.g|i\.e)|\.(?:com|org|net|example|pdf|png|jpe?g)$|^[A-Z\d]+(?:[_-][A-Z\d]+)+$/

/** Letters with digits, a dot, an underscore or an inner capital: no language has such words. */
export const isHandle = ({ text }: Chunk): boolean =>
  HANDLE.test(text) && /\p{L}{2}/u.test(text) && /[@\d._]|\p{Ll}\p{Lu}/u.test(text) && !NO_HANDLE.test(text)

/** A word in Latin letters that no list knows. */
export function isCoinedWord(scan: Scan, { text, first, last }: Chunk): boolean {
  const isEveryday = isOrdinary(scan, first) && isOrdinary(scan, last)
  return /^[a-z-]{4,30}$/i.test(text) && scan.at(first).cue.isEmpty && !isEveryday
}

/** In most languages, an unknown word after the cue may simply be the sentence's verb, unless "is" or a colon precedes it. */
function isUsername(scan: Scan, cue: Phrase, chunk: Chunk): boolean {
  if (/^\d{5,}$/.test(chunk.text)) return scan.word(cue.last) !== 'user'
  if (isHandle(chunk)) return !scan.isQuantity(chunk.first)
  const isStated = indexes(cue.last + 1, chunk.first).some((i) => /[:=]/.test(scan.gap(i)) || scan.is(i - 1, 'copula'))
  return (isStated || scan.isEnglish || /[а-я]/.test(scan.word(cue.first))) && isCoinedWord(scan, chunk)
}

function markAfterCue(scan: Scan, cue: Phrase): void {
  for (let i = cue.last + 1; i <= cue.last + REACH && /^["']?[ :=]{1,3}[@"'*`]{0,2}$/.test(scan.gap(i)); i++) {
    const chunk = chunkAt(scan, i)
    if (isUsername(scan, cue, chunk)) {
      scan.mark('USERNAME', chunk.start, chunk.end)
      // "From one to another".
      if (!scan.is(chunk.last + 1, 'towards')) return
      i = chunk.last
    } else if (!scan.is(i, 'link') && scan.word(i) !== 'from') return
  }
}

const isOwnTurn = (scan: Scan): boolean => scan.inChat && scan.role === 'user'

/** "mia_li_3668" starts with a name, and "gift_card_3668" does not. "Follow us @shop" is the shop's. */
function opensHandle(scan: Scan, i: number): boolean {
  const gap = scan.gap(i)
  if (gap.endsWith(' @')) return isOwnTurn(scan) && !/^(?:us|you)$/.test(scan.word(i - 1))
  if (!/^[._]$/.test(scan.gap(i + 1)) || !/[\s"']$/.test(gap) || scan.at(i).capital || !scan.at(i).cue.isEmpty)
    return false
  return scan.isListed(i, 'given') && !scan.isListed(i, 'english')
}

function markUnannounced(scan: Scan, chunk: Chunk): void {
  if (isHandle(chunk) && /^@\p{L}|\d$/u.test(chunk.text)) scan.mark('USERNAME', chunk.start, chunk.end)
}

export function detectUsernames(scan: Scan): void {
  for (const phrase of scan.phrases) if (phrase.cue.has('username')) markAfterCue(scan, phrase)
  if (!/[_@]|\.\w/.test(scan.text)) return
  for (let i = 0; i < scan.tokens.length; i++) if (opensHandle(scan, i)) markUnannounced(scan, chunkAt(scan, i))
}
