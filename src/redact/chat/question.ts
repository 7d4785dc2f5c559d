// Which question stands from one turn to the next.
import type { Cue } from '../languages/language.js'
import { noTags, Tags } from '../tags.js'
import type { Scan } from '../text/scan.js'
import type { Span } from '../types.js'
import { readRequest } from './request.js'

/** What the user's next turn is expected to hold. It is stored, so a cue that is renamed needs an upgrade. */
export interface Question {
  /** `person` stands for a question that was not understood. */
  asked: readonly Cue[]
  /** What the user's last turn spoke of without giving it: "I forgot my PIN". */
  raised?: readonly Cue[]
  english?: boolean
  /** How many turns the user has sent since. */
  replies: number
  answered: boolean
}

/** People stall, correct themselves and send an answer in pieces, but not for ever. */
const MAX_REPLIES = 4
/** Subjects that stay open while nothing else is asked for, since only a value of their own shape answers them. */
const LASTING: Cue[] = ['passport', 'nationalId']
const RAISED: Cue[] = [...LASTING, 'name', 'pin', 'username', 'birth', 'plate']
const ANNOUNCED: Cue[] = [...RAISED, 'password', 'secretWord', 'address', 'phone', 'card', 'postcode']
/** The rest of a card follows its number, and a postcode follows its street. */
const FOLLOWING: Record<string, Cue[]> = { CARD: ['expiry', 'pin'], ADDRESS: ['postcode'] }

/** "My password is" announces the next turn as well as a question does. */
function announcedBy(scan: Scan): Tags<Cue> {
  const last = scan.tokens.length - 1
  if (scan.is(last, 'copula')) return scan.at(last - 1).cue.only(ANNOUNCED)
  return scan.text.trimEnd().endsWith(':') ? scan.at(last).cue.only(ANNOUNCED) : noTags()
}

function raisedBy(scan: Scan, spans: Span[], before: Question | undefined): Tags<Cue> {
  const mentioned = scan.phrases.reduce((all, { first }) => all.with(scan.at(first).asks.names), noTags<Cue>())
  const raised = mentioned.only(spans.length > 0 ? LASTING : RAISED).with(new Tags(before?.raised).only(LASTING).names)
  // A second traveller's passport may follow the first, but a user has one identity number.
  if (spans.some(({ type }) => type === 'PASSPORT')) return raised.with(['passport'])
  return spans.some(({ type }) => type === 'NATIONAL_ID') ? raised.without(['nationalId']) : raised
}

function afterUser(scan: Scan, spans: Span[], before: Question | undefined): Question | undefined {
  const announced = announcedBy(scan)
  if (!announced.isEmpty) return { asked: announced.names, replies: 0, answered: false }
  const open = before && before.replies < MAX_REPLIES - 1 ? before : { asked: [], replies: 0, answered: false }
  const asked = spans.reduce((all, { type }) => all.with(FOLLOWING[type] ?? []), new Tags(open.asked))
  const raised = raisedBy(scan, spans, before)
  if (asked.isEmpty && raised.isEmpty) return undefined
  const answered = open.answered || spans.length > 0
  return { ...open, asked: asked.names, raised: raised.names, replies: open.replies + 1, answered }
}

/** What a question that names nothing personal is about: "I forgot my PIN." "What have you tried?" */
function impliedBy(raised: Tags<Cue>, asked: Tags<Cue>, asks: boolean): readonly Cue[] {
  if (asked.hasOtherThan('thing')) return asked.hasOtherThan('name') ? [] : raised.only(['passport']).names
  if (!asked.isEmpty) return raised.only([...LASTING, 'pin']).names
  if (!asks) return raised.only(LASTING).names
  return raised.hasOtherThan(...LASTING) ? raised.names : [...raised.names, 'person']
}

/** "Why do you need it?" "To find your booking." The question still stands. */
const outlastsStatement = ({ asked, answered }: Question): boolean =>
  !answered && !new Tags(asked).has('reference', 'thing', 'person')

function afterAssistant(scan: Scan, before: Question | undefined): Question | undefined {
  const request = readRequest(scan)
  const isRepeated = !request.asked.hasOtherThan('thing') && scan.tokens.some(({ asks }) => asks.has('again'))
  const asked = isRepeated && before ? new Tags(before.asked) : request.asked
  if (!request.asks && before && outlastsStatement(before)) return { ...before, asked: asked.with(before.asked).names }
  const raised = new Tags(before?.raised)
  const all = asked.with(impliedBy(raised, asked, request.asks))
  const lasting = asked.has('reference') ? [] : raised.only(LASTING).names
  if (all.isEmpty && lasting.length === 0) return undefined
  return { asked: all.names, raised: lasting, english: scan.isEnglish, replies: 0, answered: false }
}

/** The question that stands after a turn. */
export function questionAfter(scan: Scan, spans: Span[], before: Question | undefined): Question | undefined {
  if (scan.role === 'user') return afterUser(scan, spans, before)
  return scan.role === 'tool' || scan.role === 'system' ? before : afterAssistant(scan, before)
}

export const asksTheSame = ({ asked }: Question, other: Question | undefined): boolean =>
  asked.toSorted().join() === other?.asked.toSorted().join()
