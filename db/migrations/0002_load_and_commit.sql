-- The statements behind every decision. They are functions so that each carries its own planner settings, also
-- through a pooler: a plan that was cached while the tables were empty still uses the indexes once they are full.
-- Times travel as milliseconds since 1970.

CREATE FUNCTION from_ms(ms float8) RETURNS timestamptz LANGUAGE sql IMMUTABLE RETURN to_timestamp(ms / 1000);
CREATE FUNCTION to_ms(at timestamptz) RETURNS bigint LANGUAGE sql STABLE RETURN (date_part('epoch', at) * 1000)::bigint;

-- Every answer also tells the time and the version of the modes.
CREATE FUNCTION read_versions(ids uuid[]) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off SET lock_timeout = '2s'
SET enable_seqscan = off AS $$
BEGIN
  RETURN json_build_object('items', ARRAY(SELECT (SELECT version FROM actors WHERE id = asked) FROM unnest(ids) asked),
    'modes', (SELECT max(version) FROM mode_version), 'now', to_ms(clock_timestamp()));
END $$;

-- The actions that bear on a proposal. The planner inlines it.
CREATE FUNCTION related_actions(of_actor uuid, by_key uuid, identical uuid, since float8, drafts_in uuid, holding uuid)
RETURNS SETOF uuid LANGUAGE sql STABLE AS $$
  SELECT action FROM idempotency_keys WHERE actor = of_actor AND key = by_key
  UNION ALL
  SELECT id FROM actions WHERE actor = of_actor AND fingerprint = identical
    AND (due IS NOT NULL OR status = 'unknown' OR status = 'succeeded' AND changed > from_ms(since))
  UNION ALL
  SELECT id FROM actions WHERE session = drafts_in AND status = 'needs_confirmation'
  UNION ALL
  SELECT id FROM actions WHERE target = holding AND status IN ('running', 'unknown')
$$;

CREATE FUNCTION load_snapshots(asks json) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off SET lock_timeout = '2s'
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
  items json;
BEGIN
  SELECT json_agg(item) INTO items
  FROM json_to_recordset(asks)
    AS ask(actor uuid, session uuid, action uuid, fingerprint uuid, key uuid, target uuid, handoff uuid, drafts boolean,
      since float8)
  LEFT JOIN actions named ON named.id = ask.action AND named.actor = ask.actor
  CROSS JOIN LATERAL (SELECT
    (SELECT to_json(a) FROM (
      SELECT id, tenant, version, salt, usage, to_ms(revoked) AS revoked FROM actors WHERE id = ask.actor
    ) a) AS actor,
    (SELECT to_json(s) FROM (
      SELECT id, actor, visitor, tenant, locale, tools, state, to_ms(created) AS created FROM sessions
      WHERE id = coalesce(ask.session, named.session) AND (actor = ask.actor) IS TRUE
    ) s) AS session,
    CASE WHEN ask.handoff IS NOT NULL THEN (SELECT to_json(h) FROM (
      SELECT id, actor, session, action, tenant, cause, status, taker, note, to_ms(created) AS created,
        to_ms(changed) AS changed
      FROM handoffs WHERE id = ask.handoff
    ) h) END AS handoff,
    CASE WHEN ask.drafts OR coalesce(named.id, ask.fingerprint) IS NOT NULL THEN (SELECT json_agg(a) FROM (
      SELECT a.id, actor, session, tenant, tool, fingerprint, target, undoes, to_ms(created) AS created, status,
        to_ms(changed) AS changed, to_ms(due) AS due, revision, facts, ref, body, result
      FROM actions a WHERE a.id = ANY (ARRAY(
        SELECT unnest(ARRAY[named.id, named.undoes]) WHERE named.id IS NOT NULL
        UNION ALL
        SELECT * FROM related_actions(ask.actor, ask.key, coalesce(ask.fingerprint, named.fingerprint), ask.since,
          CASE WHEN ask.drafts THEN ask.session END, ask.target)
      ))
    ) a) END AS actions
  ) item;
  RETURN json_build_object('items', items, 'modes', (SELECT max(version) FROM mode_version), 'now', to_ms(clock_timestamp()));
END $$;

-- Every audit row is written here. Writers share a lock, and sealing waits out its holders to learn a `seq` below
-- which no row is still uncommitted. With `owners`, only the rows of those actors are written.
CREATE FUNCTION append_audit(entries json, owners uuid[] DEFAULT NULL) RETURNS void LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  nothing text; -- An assignment, unlike PERFORM, does not start the executor.
BEGIN
  nothing := pg_advisory_xact_lock_shared('audit'::regclass::oid::bigint);
  INSERT INTO audit (at, actor, approver, operator, session, action, key, mac, duration, tenant, event, decision, tool,
    version, policy, mode, code, reason, outcome, target)
  SELECT from_ms(at), actor, approver, operator, session, action, key, mac, duration, tenant, event, decision, tool,
    version, policy, mode, code, reason, outcome, target
  FROM json_to_recordset(entries) AS e(at float8, actor uuid, approver uuid, operator uuid, session uuid, action uuid,
    key uuid, mac uuid, duration integer, tenant text, event text, decision text, tool text, version text, policy text,
    mode text, code text, reason text, outcome text, target text)
  WHERE owners IS NULL OR actor = ANY (owners);
END $$;

-- Commits the changes of each actor whose version still matches and whose premises hold, and returns those actors.
CREATE FUNCTION commit_changes(actor_rows json, premises json, new_sessions json, session_rows json, action_rows json,
  new_actions json, handoff_rows json, event_rows json, audit_rows json) RETURNS text LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off SET lock_timeout = '250ms'
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
  won uuid[];
  blocked uuid[] := '{}';
  nothing text;
BEGIN
  -- A claim that a crash could take back would let a write run twice.
  IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;

  IF premises IS NOT NULL THEN
    blocked := ARRAY(
      SELECT p.actor FROM json_to_recordset(premises)
        AS p(actor uuid, key uuid, fingerprint uuid, since float8, drafts uuid, target uuid, known uuid[], modes bigint)
      WHERE p.modes < (SELECT max(version) FROM mode_version) OR EXISTS (
        SELECT FROM related_actions(p.actor, p.key, p.fingerprint, p.since, p.drafts, p.target) id WHERE id <> ALL (p.known)));
  END IF;

  -- A row that somebody else has locked loses at once, so it never holds up the rest of the batch.
  WITH winners AS (
    UPDATE actors a SET version = a.version + 1, usage = coalesce(c.usage, a.usage), revoked = from_ms(c.revoked)
    FROM json_to_recordset(actor_rows) AS c(id uuid, version bigint, usage json, revoked float8)
    WHERE c.id <> ALL (blocked)
      AND a.ctid = (SELECT ctid FROM actors WHERE id = c.id AND version = c.version FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING a.id
  ) SELECT coalesce(array_agg(id), '{}') INTO won FROM winners;

  IF new_sessions IS NOT NULL THEN
    INSERT INTO sessions (id, actor, visitor, tenant, locale, tools, state, created)
    SELECT id, actor, visitor, tenant, locale, tools, state, from_ms(created)
    FROM json_to_recordset(new_sessions)
      AS c(id uuid, actor uuid, visitor uuid, tenant text, locale text, tools jsonb, state json, created float8)
    WHERE actor = ANY (won);
  END IF;

  IF session_rows IS NOT NULL THEN
    UPDATE sessions s SET state = c.state, actor = coalesce(c.heir, s.actor), tenant = coalesce(c.tenant, s.tenant)
    FROM json_to_recordset(session_rows) AS c(id uuid, actor uuid, heir uuid, tenant text, state json)
    WHERE s.id = c.id AND c.actor = ANY (won);
  END IF;

  -- Before the inserts, so that a target can be released and claimed in one commit.
  IF action_rows IS NOT NULL THEN
    UPDATE actions a SET status = c.status, changed = from_ms(c.changed), due = from_ms(c.due), revision = c.revision,
      facts = c.facts, result = c.result,
      success = CASE WHEN c.status = 'succeeded' AND a.success IS NULL THEN nextval('success_order') ELSE a.success END
    FROM json_to_recordset(action_rows)
      AS c(id uuid, actor uuid, status text, changed float8, due float8, revision bigint, facts json, result text)
    WHERE a.id = c.id AND c.actor = ANY (won);
  END IF;

  IF new_actions IS NOT NULL THEN
    WITH added AS (
      INSERT INTO actions (id, actor, session, tenant, tool, fingerprint, target, undoes, created, status, changed, due,
        revision, facts, ref, body)
      SELECT id, actor, session, tenant, tool, fingerprint, target, undoes, from_ms(created), status, from_ms(changed),
        from_ms(due), revision, facts, ref, body
      FROM json_to_recordset(new_actions) AS c(id uuid, actor uuid, session uuid, tenant text, tool text,
        fingerprint uuid, target uuid, undoes uuid, created float8, status text, changed float8, due float8,
        revision bigint, facts json, ref text, body text)
      WHERE actor = ANY (won)
      RETURNING id, actor, created, (facts ->> 'key')::uuid AS key
    )
    INSERT INTO idempotency_keys (actor, key, action, created)
    SELECT actor, key, id, created FROM added WHERE key IS NOT NULL;
  END IF;

  IF handoff_rows IS NOT NULL THEN
    INSERT INTO handoffs (id, actor, session, action, tenant, cause, status, taker, note, created, changed)
    SELECT id, actor, session, action, tenant, cause, status, taker, note, from_ms(created), from_ms(changed)
    FROM json_to_recordset(handoff_rows) AS c(id uuid, actor uuid, session uuid, action uuid, tenant text,
      cause text, status text, taker uuid, note text, created float8, changed float8)
    WHERE actor = ANY (won)
    ON CONFLICT (id) DO UPDATE SET status = excluded.status, taker = excluded.taker, changed = excluded.changed;
  END IF;

  IF event_rows IS NOT NULL THEN
    INSERT INTO events (id, payload, due)
    SELECT id, payload, now() FROM json_to_recordset(event_rows) AS c(id uuid, actor uuid, payload jsonb)
    WHERE actor = ANY (won);
  END IF;

  IF audit_rows IS NOT NULL THEN nothing := append_audit(audit_rows, won); END IF;

  RETURN json_build_object('won', won, 'modes', (SELECT max(version) FROM mode_version), 'now', to_ms(clock_timestamp()));
END $$;
