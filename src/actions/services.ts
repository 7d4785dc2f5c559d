import type { AuditServices } from '../audit/services.js'
import type { Principal } from '../base/principal.js'
import type { Breaker } from '../tools/breaker.js'
import type { Tool } from '../tools/tool.js'
import type { TeamDatabase } from './team-database.js'

/** All that the gate knows of the dialog log. */
export interface Listener {
  /** Hears what a tool took or gave. If it rejects, the model must not get to see that value. */
  sawFields(session: string, tool: Tool, part: 'input' | 'output', value: unknown): Promise<void> | undefined
  /** Redacts a text about a chat. `copy` keeps its contact details. */
  redactNote(
    session: string,
    principal: Principal | undefined,
    note: string
  ): Promise<{ redacted: string; copy: string }>
  /** For text that nobody in the chat wrote. It changes nothing. */
  redactorOf(session: string, principal: Principal | undefined): Promise<(text: string) => Promise<string>>
}

export interface ActionServices extends AuditServices {
  /** When this instance started, by the database's clock. */
  startedAt: number
  listener: Listener
  breaker: Breaker
  /** By the name of a transactional tool. */
  teamDatabases: ReadonlyMap<string, TeamDatabase>
}
