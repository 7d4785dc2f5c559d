import { present } from '../base/refusal.js'
import { checkerFor, invalidInput } from '../base/validation.js'
import type { LoggedTurn } from '../contract/dialog.js'
import { type CheckedReply, ReplyRequest } from '../contract/replies.js'
import { assertWithinLimits, findAttachment } from '../dialog/check-turn.js'
import { logChecked } from '../dialog/log-turns.js'
import type { Spoken } from '../dialog/read-turns.js'
import { loadAsAgent } from '../identity/sessions.js'
import type { Agent } from '../identity/tokens.js'
import { Chat } from './chat.js'
import { atStake, isCurrent } from './claim.js'
import { needsNotice, noticeOf } from './notice.js'
import type { ReplyServices } from './services.js'
import type { Standing } from './standing.js'
import { readReply } from './words/read.js'

const checkReplyRequest = checkerFor(ReplyRequest)

export interface ReplyOptions {
  /** In a stream: how many of the text's characters have gone out already. */
  shown?: number
  /** The model goes on after this text, and may yet correct a call, so a notice waits for its last step. */
  interim?: boolean
  /** Is given the answer before the turn is logged, which may still fail. */
  onAnswer?: (answer: CheckedReply) => void
}

function answerTo(text: string, chat: Chat, standing: Standing, interim: boolean, locale: string): CheckedReply {
  const reading = readReply(text)
  const claim = chat.claimIn(reading, standing)
  if (claim !== 'contradicted') {
    const notice = interim ? undefined : noticeOf(standing.undone.filter(needsNotice), locale)
    return { text, ...present({ notice, claim }) }
  }
  // The withheld words may have been the only mention of what did succeed. An undo speaks for its original.
  const unheard = standing.done.filter(({ isNews, status }) => isNews && status !== 'undone')
  const notice = noticeOf([...unheard, ...atStake(reading.statements, standing)], locale) as string
  return { text: notice, notice, claim }
}

/** What the log keeps: `text` and `notice` are what the customer got, and `withheld` is the rest of the model's words. */
function asShown(words: string, { text, ...marks }: CheckedReply, shown: number): Partial<LoggedTurn> {
  const { claim } = marks
  if (claim !== 'contradicted' || shown === words.length) return marks
  return shown === 0
    ? { text, claim, withheld: words }
    : { ...marks, text: words.slice(0, shown), withheld: words.slice(shown) }
}

/** Checks a model's answer against the chat's record, and logs it. `body` is not yet validated. */
export async function checkReply(
  gate: ReplyServices,
  agent: Agent,
  body: unknown,
  { shown = 0, interim = false, onAnswer }: ReplyOptions = {}
): Promise<CheckedReply> {
  const fault = findAttachment(body)
  if (fault) throw invalidInput([fault])
  const turn = { ...checkReplyRequest(body), role: 'assistant' } as const
  assertWithinLimits(turn, '')
  let answer: CheckedReply = { text: turn.text }
  await logChecked(gate, agent, [turn], async (snapshot, given) => {
    const said = given[0] as Spoken
    const chat = await Chat.load(gate, agent, snapshot)
    const before = chat.told(said.key)
    const standing = chat.standing(before)
    answer = answerTo(turn.text, chat, standing, interim, agent.locale)
    onAnswer?.(answer)
    if (!turn.text && !answer.notice) return []
    const seq = Math.max(standing.seq, before.done)
    const cursor = chat.cursor(
      interim ? before : { undone: seq, done: seq },
      said.key ? { key: said.key, ...before } : undefined
    )
    return [{ ...said, turn: { ...turn, ...asShown(turn.text, answer, shown) }, cursor }]
  })
  return answer
}

/** Whether a stream's text must wait for its check. */
export async function hasUndoneWrite(gate: ReplyServices, agent: Agent): Promise<boolean> {
  const chat = await Chat.load(gate, agent, loadAsAgent(gate, agent))
  return chat.standing(chat.told()).undone.some(isCurrent)
}
