import { sql } from 'drizzle-orm'
import { bigint, bigserial, boolean, check, index, json, jsonb, primaryKey, text, uuid } from 'drizzle-orm/pg-core'
import { ACTION_STATUSES, type ActionStatus, hasSucceeded, isTimed } from '../action-states.js'
import {
  type ActionFacts,
  type DailyUsage,
  type EntryKind,
  HANDOFF_STATUSES,
  type HandoffStatus,
  type SessionState
} from '../rows.js'
import { instant, type Namespace, statusIn } from './columns.js'

/** What decisions read and write. Keyed hashes are stored as uuid (16 bytes), encrypted values as base64 text. */
export const stateTables = (schema: Namespace) => ({
  /** A user or an anonymous chat. `id` is the pseudonym. Every change to what they own gives a new `version`. */
  actors: schema.table(
    'actors',
    {
      id: uuid().primaryKey(),
      tenant: text().notNull(),
      version: bigint({ mode: 'number' }).notNull().default(0),
      /** Their values are encrypted under a key derived from this. Erasure removes it. */
      salt: text(),
      usage: json().$type<DailyUsage>().notNull().default({ day: 0, counters: {} }),
      revoked: instant(),
      held: instant(),
      created: instant().notNull().default(sql`now()`)
    },
    (t) => [
      index('actors_revoked').on(t.tenant, t.id).where(sql`revoked is not null`),
      index('actors_held').on(t.tenant, t.id).where(sql`held is not null`)
    ]
  ),

  /** The only link between a pseudonym and a person. */
  subjects: schema.table('subjects', {
    lookup: uuid().primaryKey(),
    actor: uuid().notNull().unique('subjects_actor'),
    userId: text('user_id').notNull()
  }),

  sessions: schema.table(
    'sessions',
    {
      id: uuid().primaryKey(),
      actor: uuid().notNull(),
      /** The anonymous actor that it was opened as, if it was. Equal to `actor` until a login binds it. */
      visitor: uuid(),
      tenant: text().notNull(),
      locale: text().notNull(),
      tools: jsonb().$type<string[]>(),
      state: json().$type<SessionState>().notNull(),
      created: instant().notNull()
    },
    (t) => [
      index('sessions_actor').on(t.actor, t.id),
      index('sessions_tenant').on(t.tenant, t.id).where(sql`tenant <> ''`)
    ]
  ),

  actions: schema.table(
    'actions',
    {
      id: uuid().primaryKey(),
      actor: uuid().notNull(),
      session: uuid().notNull(),
      tenant: text().notNull(),
      tool: text().notNull(),
      fingerprint: uuid().notNull(),
      target: uuid().notNull(),
      /** Further targets that it holds. */
      locks: uuid().array(),
      undoes: uuid(),
      created: instant().notNull(),
      status: text().$type<ActionStatus>().notNull(),
      changed: instant().notNull(),
      /** When a draft expires, or a claim is overdue. */
      due: instant(),
      /** The actor's version at the last change of status: the cursor for updates. */
      revision: bigint({ mode: 'number' }).notNull(),
      /** Drawn when it succeeds, while it still holds the target: the true order of writes, whatever the clocks say. */
      success: bigint({ mode: 'number' }),
      facts: json().$type<ActionFacts>().notNull(),
      ref: text().notNull(),
      body: text().notNull(),
      result: text()
    },
    (t) => [
      check('actions_status', statusIn(ACTION_STATUSES)),
      check('actions_due', sql`(due is not null) = (${statusIn(ACTION_STATUSES.filter(isTimed))})`),
      check('actions_success', sql`(success is not null) = (${statusIn(ACTION_STATUSES.filter(hasSucceeded))})`),
      index('actions_unfinished').on(t.actor).where(sql`due is not null or status = 'unknown'`),
      index('actions_unknown').on(t.id).where(sql`status = 'unknown'`),
      index('actions_locks').using('gin', t.locks).where(sql`locks is not null`),
      index('actions_history').on(t.target, t.success).where(sql`status = 'succeeded'`),
      index('actions_identical').on(t.actor, t.fingerprint),
      index('actions_session').on(t.session)
    ]
  ),

  /** The primary key is what lets one write at a time hold a target, across instances. */
  holds: schema.table('holds', { target: uuid().primaryKey(), action: uuid().notNull(), actor: uuid().notNull() }),

  idempotencyKeys: schema.table(
    'idempotency_keys',
    { actor: uuid().notNull(), key: uuid().notNull(), action: uuid().notNull(), created: instant().notNull() },
    (t) => [primaryKey({ name: 'idempotency_keys_pkey', columns: [t.actor, t.key] })]
  ),

  handoffs: schema.table(
    'handoffs',
    {
      id: uuid().primaryKey(),
      actor: uuid().notNull(),
      session: uuid().notNull(),
      action: uuid(),
      tenant: text().notNull(),
      cause: text().notNull(),
      status: text().$type<HandoffStatus>().notNull(),
      taker: uuid(),
      /** Its notes, redacted. */
      note: text(),
      /** Whose key seals `note`, if not its actor's: the visitor's, after a login. */
      sealer: uuid(),
      /** Its notes with their contact details, until it closes. */
      copy: text(),
      created: instant().notNull(),
      changed: instant().notNull()
    },
    (t) => [
      check('handoffs_status', statusIn(HANDOFF_STATUSES)),
      index('handoffs_queue').on(t.tenant, t.status, t.id),
      index('handoffs_session').on(t.session)
    ]
  ),

  /** What happened in a chat during a handoff. The rows go with their handoff. */
  handoffEntries: schema.table(
    'handoff_entries',
    {
      seq: bigserial({ mode: 'number' }).notNull(),
      handoff: uuid().notNull(),
      /** For something said, the key of its turn in the dialog log. */
      key: uuid().notNull(),
      session: uuid().notNull(),
      /** The actor's version, as for an action: the cursor for updates. */
      revision: bigint({ mode: 'number' }).notNull(),
      at: instant().notNull(),
      kind: text().$type<EntryKind>().notNull(),
      /** The text with its contact details, encrypted. */
      copy: text(),
      /** A staff message has been handed to the chat. Until then its copy outlasts the handoff. */
      delivered: boolean().notNull().default(false)
    },
    (t) => [
      primaryKey({ name: 'handoff_entries_pkey', columns: [t.handoff, t.key] }),
      index('handoff_entries_session').on(t.session, t.revision)
    ]
  )
})
