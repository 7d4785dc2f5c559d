import { mapPaced } from '../base/pacing.js'
import { present } from '../base/refusal.js'
import type { LoggedTurns } from '../contract/dialog.js'
import { checkTurns, logChecked, type Review } from '../dialog/log-turns.js'
import { inOrder, type Spoken } from '../dialog/read-turns.js'
import type { Agent } from '../identity/tokens.js'
import { Chat } from './chat.js'
import type { ReplyServices } from './services.js'
import { readReply } from './words/read.js'

const isAnswer = ({ role }: { role: string }): boolean => role === 'assistant'

/** These turns were shown as they are, so the customer has had no notice: the next `reply` still owes it. */
async function mark(chat: Chat, given: Spoken[]): Promise<Spoken[]> {
  const marked = [...given]
  const { undone, done } = chat.told()
  let heard = done
  const answers = inOrder(given).filter(({ turn }) => isAnswer(turn))
  await mapPaced(answers, ({ turn, seq, at }) => {
    const saidAt = turn.ts === undefined ? undefined : at
    const standing = chat.standing({ undone: heard, done: heard }, saidAt)
    const claim = chat.claimIn(readReply(turn.text), standing)
    const cursor = chat.cursor({ undone, done: Math.max(heard, standing.seq) })
    // Without its time, a turn may have come before everything that the next one answers.
    if (saidAt !== undefined) heard = cursor.done
    marked[seq] = { ...(given[seq] as Spoken), turn: { ...turn, ...present({ claim }) }, cursor }
  })
  return marked
}

/** Validates, redacts and stores turns: all of them or none. The assistant's get their marks. */
export async function logTurns(gate: ReplyServices, agent: Agent, body: unknown): Promise<LoggedTurns> {
  const turns = checkTurns(body)
  const review: Review = async (snapshot, given) => mark(await Chat.load(gate, agent, snapshot), given)
  return logChecked(gate, agent, turns, turns.some(isAnswer) ? review : undefined)
}
