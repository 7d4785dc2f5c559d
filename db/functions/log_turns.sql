-- Saves each memory that follows the one in the table, and appends the turns that were redacted with a saved one.
-- `saved` lists the new versions; the rest of the answer is that of append_turns.
CREATE OR REPLACE FUNCTION log_turns(batch jsonb, memories jsonb, max_turns integer, max_bytes bigint) RETURNS text
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit = off SET lock_timeout = '5s'
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
  saved uuid[];
  chats uuid[];
BEGIN
  WITH given AS (
    SELECT DISTINCT ON (session) * FROM jsonb_to_recordset(memories)
      AS c(session uuid, version uuid, parent uuid, touched float8, body text)
  ), written AS (
    INSERT INTO chat_memories AS m (session, version, parent, touched, body)
    SELECT session, version, parent, from_ms(touched), body
    FROM given, LATERAL (SELECT FROM sessions WHERE id = given.session FOR KEY SHARE) chat ORDER BY session
    ON CONFLICT (session) DO UPDATE
    SET version = excluded.version, parent = excluded.parent, touched = excluded.touched, body = excluded.body
    WHERE m.version = excluded.parent
    RETURNING m.version
  )
  SELECT coalesce(array_agg(version), '{}') INTO saved FROM written;
  SELECT jsonb_agg(turn), array_agg(DISTINCT (turn ->> 'session')::uuid) INTO batch, chats
  FROM jsonb_array_elements(batch) turn WHERE (turn ->> 'version')::uuid = ANY (saved);
  RETURN jsonb_build_object('saved', saved)
    || CASE WHEN batch IS NULL THEN '{}' ELSE append_turns(batch, chats, max_turns, max_bytes)::jsonb END;
END $$;
