export type { Completion } from './actions/complete.js'
export type { ChatSession } from './adapters/chat-session.js'
export type { Handoffs } from './adapters/handoffs.js'
export type { UserActions } from './adapters/in-process.js'
export type { RunResult, Shapes, ToolDescription, Updates } from './adapters/providers/shapes.js'
export type { UpdateOptions } from './adapters/providers/updates.js'
export { promptLines } from './adapters/providers/wording.js'
export { drizzleTransaction } from './adapters/transactions/drizzle.js'
export { fenceSql } from './adapters/transactions/fence-sql.js'
export { kyselyTransaction } from './adapters/transactions/kysely.js'
export { nodePostgresTransaction } from './adapters/transactions/node-postgres.js'
export { postgresJsTransaction } from './adapters/transactions/postgres-js.js'
export { prismaTransaction } from './adapters/transactions/prisma.js'
export type { Principal } from './base/principal.js'
export { Refusal } from './base/refusal.js'
export type { Limits } from './base/settings.js'
export type { ActionStatus } from './contract/action-status.js'
export type { Action, ActionPage, Plan, PlanOutcome, Preview } from './contract/actions.js'
export type { Customer, Format, Mode, Risk, Role } from './contract/common.js'
export type { Claim, Turn } from './contract/dialog.js'
export type { ChatEvent, Handoff, LiveChat } from './contract/handoffs.js'
export type { Outcome } from './contract/outcome.js'
export type { Problem, ProblemCode, Refused } from './contract/problem.js'
export type { CheckedReply, ReplyRequest } from './contract/replies.js'
export type { DialogOptions } from './dialog/options.js'
export { personal } from './dialog/personal.js'
export type { AlertCode, GateEvent } from './state/event.js'
export type {
  Context,
  Denial,
  Reconciled,
  Rule,
  Target,
  ToolDefinition,
  ToolPreview,
  WriteContext
} from './tools/define.js'
export { anyone, defineTool, deny, ToolError, untrusted } from './tools/define.js'
export { later } from './tools/later.js'
export type { Isolation, Transaction, TransactionOptions } from './tools/transaction.js'
