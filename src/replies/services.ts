import type { ChatRecord } from '../../db/queries/replies.js'
import type { DialogServices } from '../dialog/services.js'

export type ReplyServices = DialogServices & {
  loadRecord(session: string): Promise<ChatRecord>
}
