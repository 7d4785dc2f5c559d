CREATE TABLE retention (
  log text PRIMARY KEY,
  days float8,
  own_rules boolean NOT NULL DEFAULT false,
  floor float8 NOT NULL DEFAULT 0
);
INSERT INTO retention (log) VALUES ('turns'), ('audit');

-- For analytics: no text, no pseudonym, no id that leads to one, and no time finer than the hour.
CREATE VIEW analytics_turns WITH (security_barrier) AS
SELECT date_trunc('hour', at, 'UTC') AS hour, tenant, role, model, prompt_hash, characters, redactions, sources
FROM turns
WHERE at >= (SELECT coalesce(now() - days * interval '24 hours', '-infinity') FROM retention WHERE log = 'turns');

CREATE VIEW analytics_decisions WITH (security_barrier) AS
SELECT date_trunc('hour', at, 'UTC') AS hour, tenant, event, decision, tool, version AS tool_version,
  policy AS policy_version, mode, code, reason, outcome, duration AS duration_ms
FROM audit
WHERE at >= (SELECT coalesce(now() - days * interval '24 hours', '-infinity') FROM retention WHERE log = 'audit');

-- People under legal hold, and who they were before they logged in.
CREATE VIEW held_actors AS
SELECT id FROM actors WHERE held IS NOT NULL
UNION
SELECT visitor FROM actors JOIN sessions ON actor = actors.id WHERE held IS NOT NULL AND visitor IS NOT NULL;

-- Taken by whatever changes a hold, and by whatever removes rows unless they are held.
CREATE FUNCTION lock_holds() RETURNS void LANGUAGE sql SET search_path FROM CURRENT
RETURN pg_advisory_xact_lock('held_turns'::regclass::oid::bigint);

-- The partitions of `parent` that end by `before`, oldest first. What is younger than the owner's floor never counts.
CREATE FUNCTION expired_partitions(parent text, before timestamptz) RETURNS TABLE (child text, ends timestamptz)
LANGUAGE sql STABLE SET search_path FROM CURRENT SET datestyle = ISO SET timezone = 'UTC' AS $$
  SELECT * FROM (
    SELECT relname::text, substring(pg_get_expr(relpartbound, c.oid) FROM 'TO \(''(.*)''\)')::timestamptz AS ends
    FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid WHERE inhparent = to_regclass(quote_ident(parent))
  ) bounds
  WHERE ends <= before AND ends <= (SELECT now() - floor * interval '24 hours' FROM retention WHERE log = parent)
  ORDER BY ends
$$;

-- Drops the oldest expired partition, after copying out what is under legal hold. False if there is none, or if
-- readers were in the way. It runs as the owner, which rules out DETACH CONCURRENTLY: no function may contain that.
-- Writers queue behind a waiting DROP, so it never waits for more than an instant, and tries again instead.
CREATE FUNCTION drop_partition(parent text, before timestamptz) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER
SET search_path FROM CURRENT SET lock_timeout = '5s' AS $$
DECLARE
  oldest text;
BEGIN
  PERFORM lock_holds();
  SELECT child INTO oldest FROM expired_partitions(parent, before) LIMIT 1;
  IF oldest IS NULL THEN RETURN false; END IF;
  -- Sends autovacuum away now, while nobody waits for us.
  EXECUTE format('LOCK TABLE %I IN SHARE MODE', oldest);
  IF EXISTS (SELECT FROM held_actors) THEN
    EXECUTE format(CASE parent
      WHEN 'turns' THEN 'INSERT INTO held_turns SELECT * FROM %I
        WHERE session IN (SELECT id FROM sessions WHERE actor IN (TABLE held_actors))'
      ELSE 'INSERT INTO held_audit SELECT * FROM %I
        WHERE actor IN (TABLE held_actors) OR approver IN (TABLE held_actors) OR operator IN (TABLE held_actors)'
    END, oldest);
  END IF;
  SET LOCAL lock_timeout = '20ms';
  FOR attempt IN 1..8 LOOP
    BEGIN
      EXECUTE format('DROP TABLE %I', oldest);
      RETURN true;
    EXCEPTION WHEN lock_not_available THEN
      PERFORM pg_sleep(0.2);
    END;
  END LOOP;
  RAISE lock_not_available; -- Takes the copies back.
EXCEPTION WHEN lock_not_available THEN
  RETURN false;
END $$;
REVOKE ALL ON FUNCTION drop_partition FROM PUBLIC;

-- The app's role may not delete from these two tables itself. Returns the larger of the two counts.
CREATE FUNCTION purge_records(before timestamptz, batch integer) RETURNS integer LANGUAGE plpgsql SECURITY DEFINER
SET search_path FROM CURRENT AS $$
DECLARE
  accesses integer;
  copies integer;
BEGIN
  PERFORM lock_holds();
  before := least(before, (SELECT now() - floor * interval '24 hours' FROM retention WHERE log = 'audit'));
  DELETE FROM access_log WHERE seq = ANY (ARRAY(
    SELECT seq FROM access_log
    WHERE at < before AND (subject IN (TABLE held_actors) OR staff IN (TABLE held_actors)) IS NOT TRUE LIMIT batch));
  GET DIAGNOSTICS accesses = ROW_COUNT;
  DELETE FROM held_audit WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM held_audit WHERE at < before
      AND (actor IN (TABLE held_actors) OR approver IN (TABLE held_actors) OR operator IN (TABLE held_actors)) IS NOT TRUE
    LIMIT batch));
  GET DIAGNOSTICS copies = ROW_COUNT;
  RETURN greatest(accesses, copies);
END $$;
REVOKE ALL ON FUNCTION purge_records FROM PUBLIC;

-- Deletes actions. An earlier write on the same target would then look like the latest one, and undoing it would
-- overwrite later work, so it is marked as one whose place among other writes is unknown.
CREATE FUNCTION delete_actions(ids uuid[]) RETURNS void LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  exposed uuid[] := ARRAY(
    SELECT earlier.id FROM (
      SELECT target, max(success) AS success FROM actions
      WHERE id = ANY (ids) AND status = 'succeeded' AND undoes IS NULL GROUP BY target
    ) gone JOIN actions earlier ON earlier.target = gone.target AND earlier.success < gone.success
    WHERE earlier.status = 'succeeded' AND earlier.facts -> 'late' IS NULL AND earlier.id <> ALL (ids));
BEGIN
  UPDATE actors SET version = version + 1 WHERE id IN (SELECT actor FROM actions WHERE id = ANY (exposed));
  UPDATE actions SET facts = (facts::jsonb || '{"late": true}')::json WHERE id = ANY (exposed);
  DELETE FROM idempotency_keys k USING actions a
  WHERE a.id = ANY (ids) AND k.actor = a.actor AND k.key = (a.facts ->> 'key')::uuid AND k.action = a.id;
  DELETE FROM actions WHERE id = ANY (ids);
END $$;
