ALTER TABLE "actions" DROP CONSTRAINT "actions_status";
ALTER TABLE "actions" DROP CONSTRAINT "actions_due";
ALTER TABLE "actions" ADD CONSTRAINT "actions_status" CHECK (status in ('needs_confirmation', 'needs_approval', 'queued', 'running', 'accepted', 'unknown', 'succeeded', 'failed', 'undone', 'declined', 'withdrawn', 'rejected', 'expired', 'superseded', 'stale', 'denied', 'skipped'));
ALTER TABLE "actions" ADD CONSTRAINT "actions_due" CHECK ((due is not null) = (status in ('needs_confirmation', 'needs_approval', 'queued', 'running', 'accepted')));

-- Loads what each request names. Like commit_rows, it is a function so that it carries its own planner settings, also
-- through a pooler: a plan that was cached while the tables were empty still uses the indexes once they are full.
-- Rows travel as JSON of their table's own type, so a new column is loaded and inserted without a change here.
-- `(…) IS TRUE` hides a condition from the planner, which must find that row by its key and not by its actor.
CREATE OR REPLACE FUNCTION load_rows(requests json, unfinished text[]) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off SET lock_timeout = '2s'
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
  items json;
BEGIN
  SELECT coalesce(json_agg(item), '[]') INTO items
  FROM json_to_recordset(requests) AS r(actor uuid, session uuid, action uuid, related uuid[], original uuid, fingerprint uuid,
    since float8, key uuid, "guestKey" uuid, targets uuid[], drafts integer, limited boolean, unfinished boolean,
    "all" boolean, handoffs boolean)
  LEFT JOIN actions named ON named.id = r.action AND (named.actor = r.actor) IS TRUE
  CROSS JOIN LATERAL (SELECT
    (SELECT to_json(a) FROM actors a WHERE id = r.actor) AS actor,
    (SELECT to_json(s) FROM sessions s WHERE id = coalesce(r.session, named.session) AND (actor = r.actor) IS TRUE) AS session,
    CASE WHEN r.related IS NOT NULL THEN (
      SELECT json_agg(s) FROM sessions s
      WHERE id = ANY (ARRAY(SELECT session FROM actions WHERE id = ANY (r.related))) AND (actor = r.actor) IS TRUE
    ) END AS "relatedSessions",
    CASE WHEN r.handoffs OR named.status = 'unknown' THEN (
      SELECT json_agg(h) FROM handoffs h WHERE session = coalesce(r.session, named.session) AND actor = r.actor
    ) END AS handoffs,
    CASE WHEN r.drafts > 0 OR r.unfinished OR r.all OR r.related IS NOT NULL
      OR coalesce(named.id, r.fingerprint) IS NOT NULL THEN (
      SELECT json_agg(a) FROM actions a WHERE id = ANY (ARRAY(
        SELECT unnest(ARRAY[named.id, coalesce(r.original, named.undoes)] || r.related)
        UNION ALL
        SELECT action FROM idempotency_keys WHERE actor = r.actor AND key = r.key
        UNION ALL
        SELECT action FROM idempotency_keys WHERE r."guestKey" IS NOT NULL AND actor = r.actor AND key = r."guestKey"
        UNION ALL
        SELECT id FROM actions WHERE actor = r.actor AND fingerprint = coalesce(r.fingerprint, named.fingerprint)
          AND (status = ANY (load_rows.unfinished) OR status IN ('succeeded', 'declined') AND changed > from_ms(r.since))
        UNION ALL
        SELECT id FROM actions WHERE (r.limited OR r.unfinished)
          AND actor = r.actor AND (due IS NOT NULL OR status = 'unknown')
          AND (r.unfinished OR status IN ('queued', 'running', 'accepted', 'unknown') OR facts -> 'reserved' IS NOT NULL) IS TRUE
        UNION ALL
        (SELECT id FROM actions WHERE r.drafts > 0
          AND actor = r.actor AND (due IS NOT NULL OR status = 'unknown') AND (status = 'needs_confirmation') IS TRUE
          ORDER BY session = coalesce(r.session, named.session) DESC, id DESC LIMIT r.drafts)
        UNION ALL
        SELECT id FROM actions WHERE r.all AND session = r.session
        UNION ALL
        SELECT action FROM holds WHERE target = ANY (r.targets)
      ))
    ) END AS actions
  ) item;
  RETURN json_build_object('items', items, 'modes', (SELECT max(version) FROM mode_version), 'now', to_ms(clock_timestamp()));
END $$;

DROP FUNCTION commit_rows;

-- Commits the changes of each actor whose version is still the expected one, and returns those actors.
CREATE OR REPLACE FUNCTION commit_rows(actor_rows json, free json, new_sessions json, session_rows json, bindings json,
  new_actions json, action_rows json, released json, held json, handoff_rows json, entry_rows json, done_jobs json,
  job_rows json, audit_rows json)
RETURNS text LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off SET lock_timeout = '250ms'
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
  won uuid[];
  blocked uuid[] := '{}';
  nothing text; -- An assignment, unlike PERFORM, does not start the executor.
BEGIN
  IF free IS NOT NULL THEN
    blocked := ARRAY(
      SELECT f.actor FROM json_populate_recordset(NULL::holds, free) f JOIN holds h USING (target)
      WHERE h.action NOT IN (SELECT action FROM json_populate_recordset(NULL::holds, released)));
  END IF;

  -- A chat goes only to a user who is not erased, and their erasure then waits for it.
  IF bindings IS NOT NULL THEN
    blocked := blocked || ARRAY(
      SELECT c.actor FROM json_to_recordset(bindings) AS c(actor uuid, heir uuid)
      WHERE NOT EXISTS (SELECT FROM actors WHERE id = heir AND salt IS NOT NULL FOR KEY SHARE SKIP LOCKED));
  END IF;

  -- A row that somebody else has locked loses at once, so it never holds up the rest of the batch.
  WITH winners AS (
    UPDATE actors a SET version = c.version, usage = c.usage, revoked = c.revoked
    FROM json_to_recordset(actor_rows) AS c(id uuid, expected bigint, version bigint, usage json, revoked timestamptz)
    WHERE c.id <> ALL (blocked)
      AND a.ctid = (SELECT ctid FROM actors WHERE id = c.id AND version = c.expected FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING a.id
  ) SELECT coalesce(array_agg(id), '{}') INTO won FROM winners;

  IF new_sessions IS NOT NULL THEN
    INSERT INTO sessions SELECT * FROM json_populate_recordset(NULL::sessions, new_sessions) WHERE actor = ANY (won);
  END IF;

  IF session_rows IS NOT NULL THEN
    UPDATE sessions s SET state = c.state FROM json_populate_recordset(NULL::sessions, session_rows) c
    WHERE s.id = c.id AND c.actor = ANY (won);
  END IF;

  IF handoff_rows IS NOT NULL THEN
    INSERT INTO handoffs SELECT * FROM json_populate_recordset(NULL::handoffs, handoff_rows) WHERE actor = ANY (won)
    ON CONFLICT (id) DO UPDATE SET status = excluded.status, taker = excluded.taker, changed = excluded.changed,
      note = excluded.note, sealer = excluded.sealer, copy = excluded.copy;
  END IF;

  IF entry_rows IS NOT NULL THEN
    INSERT INTO handoff_entries (handoff, key, session, revision, at, kind, copy)
    SELECT handoff, key, session, revision, at, kind, copy FROM json_to_recordset(entry_rows)
      AS c(actor uuid, handoff uuid, key uuid, session uuid, revision bigint, at timestamptz, kind text, copy text)
    WHERE actor = ANY (won) ON CONFLICT DO NOTHING;
  END IF;

  -- Contact details go in the commit that closes their handoff.
  IF handoff_rows IS NOT NULL THEN
    UPDATE handoff_entries e SET copy = NULL FROM json_populate_recordset(NULL::handoffs, handoff_rows) c
    WHERE e.handoff = c.id AND c.status = 'closed' AND c.actor = ANY (won) AND (e.kind = 'turn' OR e.delivered);
  END IF;

  -- A visitor's chat goes to the user with its handoffs, its keys and its actions, which come sealed anew under that user's key.
  IF bindings IS NOT NULL THEN
    WITH bound AS (
      UPDATE sessions s SET actor = c.heir, tenant = c.tenant
      FROM json_to_recordset(bindings) AS c(id uuid, actor uuid, heir uuid, tenant text)
      WHERE s.id = c.id AND c.actor = ANY (won) RETURNING c.id AS session, c.actor, c.heir, c.tenant
    ), asked AS (
      UPDATE handoffs h SET actor = b.heir, tenant = b.tenant, sealer = h.actor FROM bound b WHERE h.session = b.session
    ), keys AS (
      UPDATE idempotency_keys k SET actor = b.heir FROM bound b WHERE k.actor = b.actor
    )
    UPDATE actions a SET actor = b.heir, tenant = b.tenant, fingerprint = c.fingerprint, ref = c.ref, body = c.body
    FROM bound b JOIN json_populate_recordset(NULL::actions, action_rows) c USING (actor) WHERE a.id = c.id;
  END IF;

  IF new_actions IS NOT NULL THEN
    WITH added AS (
      INSERT INTO actions SELECT * FROM json_populate_recordset(NULL::actions, new_actions) WHERE actor = ANY (won)
      RETURNING id, actor, created, (facts ->> 'key')::uuid AS key
    )
    INSERT INTO idempotency_keys (actor, key, action, created)
    SELECT actor, key, id, created FROM added WHERE key IS NOT NULL;
  END IF;

  IF action_rows IS NOT NULL THEN
    UPDATE actions a SET status = c.status, changed = c.changed, due = c.due, revision = c.revision, facts = c.facts,
      result = c.result, success = coalesce(a.success, CASE WHEN c.status = 'succeeded' THEN nextval('success_order') END)
    FROM json_populate_recordset(NULL::actions, action_rows) c WHERE a.id = c.id AND c.actor = ANY (won);
  END IF;

  -- Before the new holds, so that a target can be released and claimed in one commit.
  IF released IS NOT NULL THEN
    DELETE FROM holds h USING json_populate_recordset(NULL::holds, released) c
    WHERE h.target = c.target AND h.action = c.action AND c.actor = ANY (won);
  END IF;

  -- In one order everywhere, so that writes with crossing targets cannot deadlock.
  IF held IS NOT NULL THEN
    INSERT INTO holds SELECT * FROM json_populate_recordset(NULL::holds, held) WHERE actor = ANY (won) ORDER BY target;
  END IF;

  IF done_jobs IS NOT NULL THEN
    DELETE FROM jobs j USING json_populate_recordset(NULL::jobs, done_jobs) c
    WHERE j.id = c.id AND j.kind = c.kind AND c.actor = ANY (won);
  END IF;

  IF job_rows IS NOT NULL THEN
    INSERT INTO jobs SELECT * FROM json_populate_recordset(NULL::jobs, job_rows) WHERE actor = ANY (won)
    ON CONFLICT (id, kind) DO UPDATE SET due = excluded.due, scheduled = excluded.scheduled,
      payload = coalesce(excluded.payload, jobs.payload);
  END IF;

  IF audit_rows IS NOT NULL THEN nothing := append_audit(audit_rows, won); END IF;

  RETURN json_build_object('won', won, 'now', to_ms(clock_timestamp()));
END $$;
