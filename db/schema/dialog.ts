import { sql } from 'drizzle-orm'
import {
  bigint,
  bigserial,
  boolean,
  doublePrecision,
  index,
  integer,
  jsonb,
  primaryKey,
  text,
  uniqueIndex,
  uuid
} from 'drizzle-orm/pg-core'
import type { ReplyCursor } from '../queries/replies.js'
import { auditColumns } from './audit.js'
import { instant, type Namespace } from './columns.js'

const turnColumns = () => ({
  at: instant().notNull(),
  session: uuid().notNull(),
  /** Whose key seals `body`: before a login, the anonymous actor's. */
  actor: uuid().notNull(),
  /** A keyed hash of the turn's own id. */
  key: uuid(),
  characters: integer().notNull(),
  redactions: integer().notNull(),
  sources: integer().notNull(),
  tenant: text().notNull(),
  role: text().notNull(),
  model: text(),
  promptHash: text('prompt_hash'),
  body: text().notNull(),
  /** Of an assistant's turn that was checked against the record: its mark, or `none`. */
  claim: text()
})

export const dialogTables = (schema: Namespace) => ({
  /** A chat that has turns. The counts include turns that have expired since. */
  dialogs: schema.table(
    'dialogs',
    {
      session: uuid().primaryKey(),
      /** A keyed hash of the id that it had in an imported file. */
      imported: uuid(),
      earliest: instant(),
      latest: instant(),
      /** It has a turn more than 12 hours from the time in its id, so a search cannot find it by that time. */
      lengthy: boolean().notNull().default(false),
      turns: integer().notNull().default(0),
      bytes: bigint({ mode: 'number' }).notNull().default(0),
      told: jsonb().$type<ReplyCursor>()
    },
    (t) => [
      uniqueIndex('dialogs_imported').on(t.imported).where(sql`imported is not null`),
      index('dialogs_lengthy').on(t.session).where(sql`lengthy`)
    ]
  ),

  /** Keyed hashes of the models, prompt hashes and documents that a chat used, and when. */
  dialogTags: schema.table(
    'dialog_tags',
    { tag: uuid().notNull(), session: uuid().notNull(), earliest: instant().notNull(), latest: instant().notNull() },
    (t) => [
      primaryKey({ name: 'dialog_tags_pkey', columns: [t.tag, t.session] }),
      index('dialog_tags_session').using('hash', t.session)
    ]
  ),

  /** Partitioned by day on `at`. The columns in the clear are for the analytics view. */
  turns: schema.table('turns', { seq: bigserial({ mode: 'number' }).notNull(), ...turnColumns() }, (t) => [
    index('turns_session').on(t.session, t.key),
    index('turns_replies').on(t.tenant, t.at, t.claim, t.model, t.promptHash).where(sql`claim is not null`)
  ]),

  heldTurns: schema.table('held_turns', { seq: bigint({ mode: 'number' }).notNull(), ...turnColumns() }, (t) => [
    index('held_turns_session').on(t.session)
  ]),

  heldAudit: schema.table(
    'held_audit',
    {
      seq: bigint({ mode: 'number' }).notNull(),
      ...auditColumns()
    },
    (t) => [index('held_audit_actor').on(t.actor, t.seq)]
  ),

  /** What the redactor has learned of a chat in use, encrypted. A writer names the `version` that it read as `parent`. */
  chatMemories: schema.table('chat_memories', {
    session: uuid().primaryKey(),
    version: uuid().notNull(),
    parent: uuid(),
    touched: instant().notNull(),
    body: text().notNull()
  }),

  /** The values that have left a chat's row in `chat_memories`, encrypted. A page never changes, and goes with its chat. */
  chatMemoryPages: schema.table(
    'chat_memory_pages',
    { session: uuid().notNull(), id: uuid().notNull(), body: text().notNull() },
    (t) => [primaryKey({ name: 'chat_memory_pages_pkey', columns: [t.session, t.id] })]
  ),

  /** An action's preview for staff, which 0.2.0 redacted with the chat's memory before deleting that. None is added. */
  previewCopies: schema.table('preview_copies', { action: uuid().primaryKey(), body: text().notNull() }),

  /** Who looked at personal data. `staff` is null for the command line; `reason` is redacted and encrypted. */
  accessLog: schema.table(
    'access_log',
    {
      seq: bigserial({ mode: 'number' }).primaryKey(),
      at: instant().notNull(),
      staff: uuid(),
      subject: uuid(),
      session: uuid(),
      tenant: text().notNull(),
      access: text().notNull(),
      /** Why it was refused, or `unchanged`. Null if it took place. */
      outcome: text(),
      reason: text().notNull()
    },
    (t) => [index('access_log_tenant').on(t.tenant, t.seq), index('access_log_at').on(t.at)]
  ),

  /** The app's settings, for the analytics views and the command line. */
  retention: schema.table('retention', {
    log: text().$type<'turns' | 'audit'>().primaryKey(),
    days: doublePrecision(),
    /** The team has added to the redactor. */
    ownRules: boolean('own_rules').notNull().default(false),
    /** The fewest days that the app may keep. Only the schema's owner can set it. */
    floor: doublePrecision().notNull().default(0)
  })
})
