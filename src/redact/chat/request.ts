// What an assistant's turn asks for.
import type { Cue } from '../languages/language.js'
import { isPersonNoun, isRecord } from '../names/person-signs.js'
import { isGoods, isWorks } from '../names/thing-signs.js'
import { noTags, type Tags } from '../tags.js'
import { indexes, type Scan } from '../text/scan.js'

const SHORT = 8
/** People tell these apart by whose they are, or write names on them. */
const OF_A_PERSON = /^(?:profile|ticket|pass|line|text|message|wording|inscription|happened|надпись|текст|teksti)$/
/** Any word answers these, so only a real question may ask for them. */
const ANSWERED_BY_WORDS: Cue[] = ['name', 'secretWord', 'diagnosis']
/** A statement often mentions these, and asks for them only by ending in them. */
const OFTEN_MENTIONED: Cue[] = [...ANSWERED_BY_WORDS, 'password', 'phone', 'address']
const NEVER_ASKED: Cue[] = ['version', 'place', 'person', 'health', 'neutral', 'title', 'relative', 'greeting', 'again']

/** "Which branch?" asks for a thing. "What is it?" and "Which child?" may not, nor is a brand in a question asked for. */
function asksForThing(scan: Scan, i: number): boolean {
  if (scan.isCue(i, 'thing')) return false
  if (!scan.is(i, 'which')) return true
  const noun = i + 1
  const isPerson = scan.isCue(noun, 'relative', 'title', 'person') || isPersonNoun(scan, noun)
  if (isPerson || isRecord(scan, noun) || OF_A_PERSON.test(scan.word(noun))) return false
  if (/[?,]/.test(scan.gap(noun)) || scan.word(noun) === 'of') return true
  const isOtherSubject = scan.at(noun).asks.hasOtherThan('reference', 'thing')
  return !isOtherSubject && !scan.is(noun, 'common', 'link', 'filler', 'determiner')
}

/** "What's the name of the ship?" */
function isNameOfThing(scan: Scan, i: number): boolean {
  const of = scan.word(i) === 'the' ? i + 2 : i + 1
  const noun = scan.is(of + 1, 'determiner') ? of + 2 : of + 1
  if (scan.word(of) !== 'of' || scan.isListed(noun, 'personNoun') || /^[ ']$/.test(scan.gap(noun + 1))) return false
  return isGoods(scan, noun) || isWorks(scan, noun) || scan.is(noun, 'venue')
}

/** "The transfer number" is no phone's, though "the best number" and "the correct number" may be. */
function isNumberOfThing(scan: Scan, i: number): boolean {
  if (!scan.at(i).asks.has('number') || scan.word(i - 2) !== 'the' || !scan.isEnglish) return false
  const { word, asks } = scan.at(i - 1)
  return word.isEmpty && asks.isEmpty && !/(?:est|ed|ing|ime|ct|al)$/.test(scan.word(i - 1))
}

function topicsAt(scan: Scan, i: number): readonly Cue[] {
  const { asks, word, capital } = scan.at(i)
  if (asks.isEmpty && word.isEmpty) return asks.names
  if (asks.has('name') && isNameOfThing(scan, i)) return ['thing']
  if (isNumberOfThing(scan, i)) return ['number', 'reference']
  const topics = asks.has('thing') && !asksForThing(scan, i) ? asks.without(['thing']) : asks
  return scan.is(i, 'vehicle') && (!capital || scan.isGerman) ? topics.with(['plate']).names : topics.names
}

interface Sentence {
  topics: Tags<Cue>
  isQuestion: boolean
  isRequest: boolean
  /** A request that a list follows. */
  opensList: boolean
  mentionsCode: boolean
}

function readSentence(scan: Scan, first: number, last: number, afterCode: boolean): Sentence {
  const words = indexes(first, last)
  const end = scan.text.slice(scan.at(last).end, scan.has(last + 1) ? scan.at(last + 1).start : undefined)
  const isQuestion = end.includes('?')
  const isRequest = words.some((i) => scan.is(i, 'request'))
  const mentionsCode = afterCode || words.some((i) => scan.isCue(i, 'pin') || scan.is(i, 'message'))
  let topics = words.reduce((all, i) => all.with(topicsAt(scan, i)), noTags<Cue>()).without(NEVER_ASKED)
  // "The code on the voucher".
  if (topics.has('reference') && !mentionsCode) topics = topics.without(['pin'])
  // "Please never send your password."
  if (!isQuestion && words.some((i) => scan.is(i, 'never'))) topics = topics.without(['password', 'pin', 'card'])
  return { topics, isQuestion, isRequest, opensList: isRequest && end.includes(':'), mentionsCode }
}

function sentencesOf(scan: Scan): Sentence[] {
  const sentences: Sentence[] = []
  // The question mark in a link has no space after it, and the dot of "Mr." ends nothing.
  const goesOn = (i: number): boolean =>
    scan.gap(i).length < 2 || !/[?!]|[.\n]\s/.test(scan.gap(i)) || scan.isCue(i - 1, 'title')
  for (const { first, last } of scan.runs(Infinity, () => true, goesOn))
    sentences.push(readSentence(scan, first, last, sentences.at(-1)?.mentionsCode ?? false))
  return sentences
}

/** What a turn that asks nothing still leads the user to send: "I can find it with your passport number." */
function askedByStatement(scan: Scan, last: Sentence | undefined): Tags<Cue> {
  const mentioned = last?.topics.without([...OFTEN_MENTIONED, 'reference', 'thing']) ?? noTags()
  // "And your password."
  const ending = scan.at(scan.tokens.length - 1).asks.only(OFTEN_MENTIONED)
  return scan.tokens.length > SHORT ? mentioned : mentioned.with(ending.names)
}

/** What the turn asks for, and whether it asks at all. */
export function readRequest(scan: Scan): { asked: Tags<Cue>; asks: boolean } {
  const sentences = sentencesOf(scan)
  const list = sentences.findIndex(({ opensList }) => opensList)
  let asked = noTags<Cue>()
  let asks = false
  for (const [i, { topics, isQuestion, isRequest }] of sentences.entries()) {
    if (!isQuestion && !isRequest && (list < 0 || i < list)) continue
    // "I've texted you a code. What is it?"
    const before = sentences[i - 1]?.topics.without([...ANSWERED_BY_WORDS, 'reference']) ?? topics
    asked = asked.with((topics.isEmpty ? before : topics).names)
    asks = true
  }
  if (!asks) asked = askedByStatement(scan, sentences.at(-1))
  // "I've sent you a text. Which numbers does it show?"
  if (asked.has('number') && !asked.has('reference') && sentences.at(-2)?.mentionsCode) asked = asked.with(['pin'])
  // The name of a first pet is not a person's.
  return { asked: asked.has('secretWord') ? asked.without(['name']) : asked, asks }
}
