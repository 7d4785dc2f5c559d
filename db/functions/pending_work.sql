-- All that background work waits for, so that an idle instance asks one question.
CREATE OR REPLACE FUNCTION pending_work(kinds text[]) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off SET lock_timeout = '2s'
SET enable_seqscan = off AS $$
DECLARE
  seal record;
BEGIN
  SELECT through, mac INTO seal FROM audit_seals ORDER BY number DESC LIMIT 1;
  RETURN json_build_object(
    'overdue', (SELECT to_ms(min(due)) FROM actions WHERE due IS NOT NULL),
    'jobs', (SELECT coalesce(json_object_agg(kind, to_ms(due)), '{}') FROM (
      SELECT kind, min(CASE WHEN scheduled > now() + interval '1 minute' THEN now() ELSE due END) AS due
      FROM jobs WHERE kind = ANY (kinds) GROUP BY kind) earliest),
    'lastSeal', seal.mac,
    'unsealed', EXISTS (SELECT FROM audit WHERE seq > coalesce(seal.through, 0)),
    'uncounted', EXISTS (SELECT FROM audit WHERE seq > (SELECT max(seq) FROM audit_rollup_mark)),
    'now', to_ms(clock_timestamp()));
END $$;
