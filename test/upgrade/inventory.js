// What the release must have stored for the check to mean anything, and the queries that show it in its schema.
import assert from 'node:assert/strict'

const words = (text) => text.trim().split(/\s+/)
const CAUSES = words('requested outcome_unknown undo_failed cannot_undo session_halted')

const EVENTS = [
  ...words(`approval_wanted alert/outcome_unknown alert/late_success alert/late_failure alert/invalid_output
    alert/undo_failed alert/session_halted alert/breaker_open`),
  ...CAUSES.map((cause) => `handoff/${cause}`)
]
const KIND_OF_EVENT = `concat_ws('/', payload ->> 'type', payload ->> 'code', payload ->> 'cause')`
const FACTS = 'select json_object_keys(facts) from actions'
const STATES = 'select json_object_keys(state) from sessions'

const COMMON = {
  'action statuses': [
    'select status from actions',
    words(`needs_confirmation needs_approval running unknown succeeded failed undone declined rejected expired
      superseded stale denied`)
  ],
  'undo statuses': ['select status from actions where undoes is not null', words('running unknown succeeded failed')],
  'overdue actions': ['select status from actions where due < now()', words('needs_confirmation running')],
  'facts about actions': [FACTS, words('key confirm claim chargedOn approver operator withheld undoneBy handoff')],
  'chat states': [STATES, words('closed halted tainted told')],
  'kinds of chat': [
    `select case when visitor is not null and visitor <> actor then 'bound' when tools is not null then 'narrowed'
      when actor in (select actor from subjects) then 'user' else 'anonymous' end from sessions`,
    words('user anonymous bound narrowed')
  ],
  people: [
    `select case when revoked is not null then 'revoked' when held is not null then 'held' when salt is null then 'erased'
      when actors.tenant = '' then 'tenantless' else 'plain' end from audit left join actors on id = actor
      where actor is not null`,
    words('plain tenantless revoked held erased')
  ],
  handoffs: [
    `select cause || '/' || status from handoffs`,
    CAUSES.flatMap((cause) => words('open taken closed').map((status) => `${cause}/${status}`))
  ],
  modes: ['select mode from modes', words('shadow read_only off')],
  turns: [
    `select unnest(array[role, case when imported is null then 'live' else 'imported' end])
      from turns join dialogs using (session)`,
    words('user assistant system tool live imported')
  ],
  accesses: ['select access from access_log', words('search timeline identify export erase hold release')],
  'audit events': [
    'select event from audit',
    words(`call confirm decline approve reject lapse result late_result reconcile settle undo undone rollback
      session_open session_bind session_close halt resume handoff mode revoke restore hold release erase export_audit
      verify_audit`)
  ],
  'audit decisions': ['select decision from audit', words('allowed refused pending replayed shadowed recorded')],
  'audit rows': [
    `select case when seq > (select max(through) from audit_seals) then 'unsealed' else 'sealed' end from audit`,
    words('sealed unsealed')
  ],
  'roll-ups': ['select span from audit_rollups', words('hour day')],
  'rotated secret': ['select (min(generation) > 1)::text from key_wraps', ['true']]
}

const KINDS = {
  1: {
    ...COMMON,
    'actions that wait for a reconciliation': ['select status from actions where due < now()', ['unknown']],
    'facts of format 1': [FACTS, words('late reconciles')],
    'chat states of format 1': [STATES, ['handoff']],
    'undelivered events': [`select ${KIND_OF_EVENT} from events`, EVENTS],
    'attempts at events': ['select attempts::text from events', words('0 1')]
  },
  2: {
    ...COMMON,
    'accepted actions': [`select (due < now())::text from actions where status = 'accepted'`, words('true false')],
    'facts of format 2': [FACTS, words('reserved transactional accepted deadline orderUnknown delayed')],
    'chat states of format 2': [STATES, words('handoffs withStaff staffNews')],
    'actions with further targets': [
      'select status from actions where locks is not null',
      words('needs_confirmation succeeded')
    ],
    'guests’ actions': [
      'select (a.actor = visitor)::text from actions a join sessions s on s.id = session',
      words('true false')
    ],
    'undelivered events': [`select ${KIND_OF_EVENT} from jobs`, EVENTS],
    'attempts at events': [`select attempts::text from jobs where kind = 'event'`, words('0 1')],
    jobs: [`select split_part(kind, ' ', 1) from jobs`, words('reconcile reconcileUndo release lapse forget drop')],
    'release jobs': [
      `select coalesce(status, case when j.actor is null then 'erased' else 'undrafted' end)
        from jobs j left join actions using (id) where kind = 'release book'`,
      words('needs_confirmation needs_approval declined succeeded erased undrafted')
    ],
    'entries of handoffs': [
      `select concat_ws('/', kind, (copy is not null)::text, delivered::text) from handoff_entries`,
      words(
        'turn/true/false turn/false/false staff_message/true/true staff_message/true/false staff_message/false/true'
      )
    ],
    'handoffs that followed a login': ['select status from handoffs where sealer is not null', ['taken']],
    'chat memories': [`select (touched < now() - interval '1 day')::text from chat_memories`, words('true false')],
    'audit events of format 2': ['select event from audit', words('complete staff_message')]
  }
}

export async function takeInventory(format, query) {
  const found = {}
  for (const [kind, [text]] of Object.entries(KINDS[format])) {
    found[kind] = (await query(`select distinct value from (${text}) found (value)`)).map(({ value }) => value)
  }
  const tables = await query(
    `select relname from pg_class where relnamespace = 'toolgate'::regnamespace and relkind in ('r', 'p') and not relispartition`
  )
  const emptyTables = []
  for (const { relname } of tables) {
    if ((await query(`select from ${relname} limit 1`)).length === 0) emptyTables.push(relname)
  }
  return { found, emptyTables }
}

export async function checkInventory(check, format, { found, emptyTables }) {
  await check('the release left rows in every table', () => assert.deepEqual(emptyTables, []))
  await check('the release stored every kind of record, in every status', () => {
    const missing = Object.entries(KINDS[format]).flatMap(([kind, [, wanted]]) =>
      wanted.filter((value) => !found[kind].includes(value)).map((value) => `${kind}: ${value}`)
    )
    assert.deepEqual(missing, [])
  })
}
