import type { AuditServices } from '../audit/services.js'
import type { ChatRedactor, Redactor } from '../redact/index.js'
import type { ChatMemories } from './chat-memories.js'
import type { DialogOptions } from './options.js'

export type DialogServices = AuditServices & {
  settings: { dialog?: DialogOptions }
  redact: Redactor
  chatRedactor: ChatRedactor
  chats: ChatMemories
}
