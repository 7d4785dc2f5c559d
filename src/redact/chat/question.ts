import { isGoods, isWorks } from '../detectors/named-things.js'
import { isPersonNoun, isRecord } from '../detectors/person-signs.js'
import { Cue, Word } from '../languages/language.js'
import type { Scan, Setting } from '../text/scan.js'
import type { Span } from '../types.js'
import { Listed } from '../words/lists.js'

/** What the user's next turn is expected to hold. */
export interface Question extends Pick<Setting, 'english'> {
  /** Bits of `Cue`. `person` stands for a question that was not understood. */
  asked: number
  /** What the user's last turn spoke of without giving it: "I forgot my PIN". */
  raised?: number
  /** How many turns the user has sent since. */
  replies: number
  answered: boolean
}

/** People stall, correct themselves and send an answer in pieces, but not for ever. */
const MAX_REPLIES = 4
const SHORT = 8
const NEVER = /^(?:never|älä|älkää|никогда|nie|niemals|nunca|jamais|aldrig)$/
/** These ask for a thing only if a noun for one follows. */
const WHICH = /^(?:wh(?:ich|at)|как|mi[hklnst]|welche|qu[eé]|cuál|vilk)/
/** People tell these apart by whose they are, or write names on them. */
const OF_A_PERSON = /^(?:profile|ticket|pass|line|text|message|wording|inscription|надпись|текст|teksti)$/
/** Any word answers these, so only a real question may ask for them. */
const ANSWERED_BY_WORDS = Cue.name | Cue.secretWord | Cue.diagnosis
const NOT_ASKED =
  Cue.version | Cue.place | Cue.person | Cue.health | Cue.neutral | Cue.title | Cue.relative | Cue.greeting | Cue.again
/** "My password is" announces the next turn as well as a question does. */
const ANNOUNCED =
  Cue.name |
  Cue.password |
  Cue.secretWord |
  Cue.pin |
  Cue.username |
  Cue.birth |
  Cue.address |
  Cue.plate |
  Cue.phone |
  Cue.card |
  Cue.passport |
  Cue.nationalId |
  Cue.postcode

const RAISED = Cue.name | Cue.pin | Cue.username | Cue.birth | Cue.plate | Cue.passport | Cue.nationalId

/** A subject that stays open while nothing else is asked for, since only a value of its own shape answers it. */
const LASTING = Cue.passport | Cue.nationalId

function endsSentence(scan: Scan, i: number): boolean {
  const gap = scan.gap(i + 1)
  // The question mark in a link has no space after it.
  return gap.length > 1 && /[?!]|[.\n]\s/.test(gap) && !(scan.at(i).cue & Cue.title)
}

/** "Which branch?" asks for a thing. "What is it?" may not, and a brand in a question is not what it asks for. */
function asksForThing(scan: Scan, i: number): boolean {
  const next = scan.at(i + 1)
  if (!(scan.at(i).asks & Cue.thing) || scan.at(i).cue & Cue.thing) return false
  if (!WHICH.test(scan.word(i))) return true
  // "Which child?", "Which booking?", "What happened?"
  const isPerson = next.cue & (Cue.relative | Cue.title | Cue.person) || isPersonNoun(scan, i + 1)
  if (isPerson || isRecord(scan, i + 1) || OF_A_PERSON.test(scan.word(i + 1)) || scan.word(i + 1).endsWith('ened'))
    return false
  return (
    /[?,]/.test(scan.gap(i + 1)) ||
    !scan.has(i + 1) ||
    scan.word(i + 1) === 'of' ||
    !(next.word & (Word.common | Word.link | Word.filler | Word.determiner) || next.asks & ~(Cue.reference | Cue.thing))
  )
}

/** "What's the name of the ship?" */
function isNameOfThing(scan: Scan, i: number): boolean {
  const of = scan.word(i) === 'the' ? i + 2 : i + 1
  const noun = scan.at(of + 1).word & Word.determiner ? of + 2 : of + 1
  if (
    scan.word(of) !== 'of' ||
    scan.listed(noun) & Listed.personNoun ||
    scan.gap(noun + 1) === ' ' ||
    scan.gap(noun + 1) === "'"
  )
    return false
  return isGoods(scan, noun) || isWorks(scan, noun) || (scan.at(noun).word & Word.venue) !== 0
}

function isQualifier(scan: Scan, i: number): boolean {
  const { word, cue, asks } = scan.at(i)
  return (
    scan.isEnglish &&
    scan.word(i - 1) === 'the' &&
    !word &&
    !cue &&
    !asks &&
    !/(?:est|ed|ing|ime|ct|al)$/.test(scan.word(i))
  )
}

/** What the assistant's turn asks for, and whether it asks at all. */
function read(scan: Scan): { asked: number; asks: boolean } {
  let asked = 0
  let asks = false
  let topics = 0
  let previous = 0
  let isRequest = false
  let isWarning = false
  let listFollows = false
  let isSecretCode = false
  let wasSent = false
  for (let i = 0; i < scan.tokens.length; i++) {
    const token = scan.at(i)
    topics |= token.asks & ~NOT_ASKED & (asksForThing(scan, i) ? ~0 : ~Cue.thing)
    if (token.asks & Cue.name && isNameOfThing(scan, i)) topics = (topics & ~Cue.name) | Cue.thing
    // "The transfer number" is no phone's.
    if (token.cue === Cue.number && token.asks === Cue.number && isQualifier(scan, i - 1)) topics |= Cue.reference
    if (token.word & Word.vehicle && (!token.capital || scan.isGerman)) topics |= Cue.plate
    isRequest ||= (token.word & Word.request) !== 0
    isWarning ||= NEVER.test(scan.word(i))
    isSecretCode ||= (token.cue & Cue.pin || token.word & Word.message) !== 0
    if (!endsSentence(scan, i)) continue
    // "The code on the voucher".
    if (topics & Cue.reference && !isSecretCode) topics &= ~Cue.pin
    const end = scan.has(i + 1) ? scan.gap(i + 1) : scan.text.slice(token.end)
    // "Please never send your password."
    if (isWarning && !end.includes('?')) topics &= ~(Cue.password | Cue.pin | Cue.card)
    if (isRequest || listFollows || end.includes('?')) {
      // "I've texted you a code. What is it?"
      asked |= topics || previous & ~ANSWERED_BY_WORDS & ~Cue.reference
      asks = true
      listFollows ||= isRequest && end.includes(':')
    }
    wasSent ||= isSecretCode && scan.has(i + 1)
    previous = topics
    topics = 0
    isRequest = isWarning = false
  }
  // "I can find it with your passport number."
  if (!asks)
    asked = previous & ~(ANSWERED_BY_WORDS | Cue.password | Cue.reference | Cue.phone | Cue.address | Cue.thing)
  // "And your password."
  if (!asks && scan.tokens.length <= SHORT)
    asked |= scan.at(scan.tokens.length - 1).asks & (ANSWERED_BY_WORDS | Cue.password | Cue.phone | Cue.address)
  // "I've sent you a text. Which numbers does it show?"
  if (asked & Cue.number && !(asked & Cue.reference) && wasSent) asked |= Cue.pin
  // The name of a first pet is not a person's.
  if (asked & Cue.secretWord) asked &= ~Cue.name
  return { asked, asks }
}

function afterUser(scan: Scan, spans: Span[], question: Question | undefined): Question | undefined {
  const last = scan.tokens.length - 1
  const announced = scan.at(scan.at(last).word & Word.copula ? last - 1 : last).cue & ANNOUNCED
  if (announced && (scan.at(last).word & Word.copula || scan.text.trimEnd().endsWith(':')))
    return { asked: announced, replies: 0, answered: false }
  // The rest of a card follows its number, and a postcode follows its street.
  const follows = spans.reduce(
    (bits, { type }) => bits | (type === 'CARD' ? Cue.expiry | Cue.pin : type === 'ADDRESS' ? Cue.postcode : 0),
    0
  )
  const open = question && question.replies < MAX_REPLIES - 1 ? question : undefined
  const mentioned = scan.phrases.reduce((bits, { first }) => bits | (scan.at(first).asks & RAISED), 0)
  const raised = (spans.length > 0 ? 0 : mentioned) | ((mentioned | (question?.raised ?? 0)) & LASTING)
  if (!open && !follows && !raised) return undefined
  return {
    asked: (open?.asked ?? 0) | follows,
    ...(open?.english && { english: true }),
    ...(raised && { raised }),
    replies: (open?.replies ?? 0) + 1,
    answered: spans.length > 0 || open?.answered === true
  }
}

/** The question that stands after a turn. */
export function questionAfter(scan: Scan, spans: Span[], question: Question | undefined): Question | undefined {
  if (scan.role === 'user') return afterUser(scan, spans, question)
  if (scan.role === 'tool' || scan.role === 'system') return question
  const { asked: named, asks } = read(scan)
  const isRepeated = !(named & ~Cue.thing) && scan.tokens.some((token) => token.asks & Cue.again)
  const asked = isRepeated && question ? question.asked : named
  // "Why do you need it?" "To find your booking." The question still stands.
  if (!asks && question && !question.answered && !(question.asked & (Cue.reference | Cue.thing | Cue.person)))
    return { ...question, asked: question.asked | asked }
  // "I forgot my PIN." "What have you tried?"
  const raised = question?.raised ?? 0
  const lasting = asked & Cue.reference ? 0 : raised & LASTING
  const implied = asks && !asked ? raised & ~LASTING || Cue.person : asked === Cue.thing ? raised & Cue.pin : 0
  const all = asked | implied | (asked & ~Cue.thing ? 0 : lasting)
  if (!all && !lasting) return undefined
  return {
    asked: all,
    ...(lasting && { raised: lasting }),
    ...(scan.isEnglish && { english: true }),
    replies: 0,
    answered: false
  }
}
