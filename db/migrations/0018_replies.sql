ALTER TABLE "dialogs" ADD COLUMN "told" jsonb;
ALTER TABLE "turns" ADD COLUMN "claim" text;
ALTER TABLE "held_turns" ADD COLUMN "claim" text;
CREATE INDEX "turns_replies" ON "turns" USING btree ("tenant","at","claim","model","prompt_hash") WHERE claim is not null;

-- For each chat, in order, what a reply is checked against: its audit rows and its actions, as of one moment.
-- `writes` names the tools that write.
CREATE OR REPLACE FUNCTION load_records(chats uuid[], writes text[]) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off SET lock_timeout = '2s'
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
  -- Known before the query starts, so that it opens none of the audit's older partitions. Instances' readings of the
  -- database's clock differ a little.
  since timestamptz := (SELECT min(created) FROM sessions WHERE id = ANY (chats)) - interval '1 minute';
BEGIN
  RETURN (
    SELECT json_agg(json_build_object('cursor', d.told, 'rows', coalesce(logged.rows, '[]'), 'actions', (
      SELECT coalesce(json_agg(a), '[]') FROM (
        SELECT id, tool, status, to_ms(created) AS created, to_ms(changed) AS changed, to_ms(due) AS due, undoes, ref,
          facts ->> 'reason' AS reason, CASE WHEN success IS NULL OR id = ANY (logged.news) THEN body END AS body
        FROM actions WHERE (actor = s.actor) IS TRUE
          AND id = ANY (ARRAY(SELECT id FROM actions WHERE session = s.id) || logged.mentioned)
      ) a
    )) ORDER BY chat.place)
    FROM unnest(chats) WITH ORDINALITY chat(id, place)
    LEFT JOIN sessions s ON s.id = chat.id
    LEFT JOIN dialogs d ON d.session = chat.id
    -- From before the last reply, which may be sent again.
    CROSS JOIN LATERAL (SELECT coalesce(d.told #> '{last,done}', d.told -> 'done', '0')::bigint AS seq) heard
    -- Where the chat begins, so that its user's earlier rows are not read. OFFSET 0 has that worked out once.
    CROSS JOIN LATERAL (SELECT coalesce((d.told -> 'first')::bigint, (
      SELECT a.seq FROM audit a
      WHERE a.actor = coalesce(s.visitor, s.actor) AND at >= since AND (a.session = s.id AND event = 'session_open') IS TRUE
      ORDER BY a.seq DESC LIMIT 1
    ), 0) AS seq OFFSET 0) opened
    CROSS JOIN LATERAL (
      SELECT json_agg(r ORDER BY r.seq) AS rows, array_agg(action) FILTER (WHERE action IS NOT NULL) AS mentioned,
        array_agg(action) FILTER (WHERE r.seq > heard.seq) AS news
      FROM (
        SELECT a.seq, to_ms(at) AS at, a.actor, event, decision, tool, action, code, reason, outcome,
          CASE WHEN action IS NULL THEN target END AS target
        FROM audit a
        WHERE a.actor = ANY (ARRAY[s.actor, s.visitor]) AND a.seq >= opened.seq AND at >= since
          -- What becomes of a draft that it shares with another chat is audited under that chat.
          AND (a.session = s.id OR action = ANY (ARRAY(SELECT json_array_elements_text(s.state -> 'repeated')::uuid)))
          AND (tool = ANY (writes) OR event IN ('session_open', 'handoff') OR event = 'call' AND a.seq > heard.seq)
        -- Only a flood of refused calls has more. `+ 0` keeps the planner off the index that has everybody's rows.
        ORDER BY a.seq + 0 DESC LIMIT 1000
      ) r
    ) logged
  );
END $$;

-- Stores the turns that are new, and says by position which it stored and which chats refused theirs.
-- A unique index cannot span partitions, so duplicates are looked for under the chat's lock instead.
CREATE OR REPLACE FUNCTION append_turns(batch jsonb, chats uuid[], max_turns integer, max_bytes bigint) RETURNS text
LANGUAGE plpgsql SET search_path FROM CURRENT SET jit = off SET lock_timeout = '5s'
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
  open uuid[];
  filled uuid[];
  since timestamptz;
  until timestamptz;
  known bigint[] := '{}';
  stored bigint[];
BEGIN
  -- Erasure and retention delete the session first, so they either wait for these turns or leave no chat to add to.
  INSERT INTO dialogs (session) SELECT id FROM sessions WHERE id = ANY (chats) ORDER BY id FOR KEY SHARE
  ON CONFLICT DO NOTHING;
  SELECT array_agg(session) FILTER (WHERE room), array_agg(session) FILTER (WHERE NOT room), min(earliest), max(latest)
  INTO open, filled, since, until
  FROM (
    SELECT *, turns < max_turns AND bytes < max_bytes AS room FROM dialogs WHERE session = ANY (chats)
    ORDER BY session FOR NO KEY UPDATE
  ) locked;

  IF since IS NOT NULL THEN
    -- Planned anew with its bounds, so that it neither opens nor locks the other days' partitions.
    EXECUTE $find$
      SELECT coalesce(array_agg(n), '{}') FROM jsonb_to_recordset($1) AS c(n bigint, session uuid, key uuid)
      JOIN dialogs d USING (session) CROSS JOIN LATERAL (
        SELECT FROM turns t WHERE t.session = c.session AND t.key = c.key
          AND t.at BETWEEN $2 AND $3 AND t.at BETWEEN d.earliest AND d.latest LIMIT 1
      ) found
    $find$ INTO known USING batch, since, until;
  END IF;

  WITH fresh AS MATERIALIZED (
    SELECT n, from_ms(at) AS at, session, actor, key, characters, redactions, sources, tenant, role, model,
      "promptHash", body, claim, told, tags
    FROM (
      SELECT *, row_number() OVER (PARTITION BY session, key ORDER BY n) AS copy
      FROM jsonb_to_recordset(batch) AS c(n bigint, at float8, session uuid, actor uuid, key uuid, characters integer,
        redactions integer, sources integer, tenant text, role text, model text, "promptHash" text, body text, claim text,
        told jsonb, tags uuid[])
      WHERE session = ANY (open) AND n NOT IN (SELECT unnest(known))
    ) c WHERE key IS NULL OR copy = 1
  ), added AS (
    INSERT INTO turns (at, session, actor, key, characters, redactions, sources, tenant, role, model, prompt_hash, body, claim)
    SELECT at, session, actor, key, characters, redactions, sources, tenant, role, model, "promptHash", body, claim
    FROM fresh ORDER BY n
  ), tagged AS (
    INSERT INTO dialog_tags AS t (tag, session, earliest, latest)
    SELECT tag, session, min(at), max(at) FROM fresh, unnest(tags) tag GROUP BY tag, session
    ON CONFLICT (tag, session) DO UPDATE
    SET earliest = least(t.earliest, excluded.earliest), latest = greatest(t.latest, excluded.latest)
  ), counted AS (
    UPDATE dialogs d SET earliest = least(d.earliest, f.earliest), latest = greatest(d.latest, f.latest),
      turns = d.turns + f.turns, bytes = d.bytes + f.bytes, told = coalesce(f.told, d.told),
      lengthy = d.lengthy OR (
        SELECT greatest(f.latest - created, created - f.earliest) > '12 hours' FROM sessions WHERE id = d.session)
    FROM (
      SELECT session, min(at) AS earliest, max(at) AS latest, count(*) AS turns, sum(length(body)) AS bytes,
        (array_agg(told ORDER BY told -> 'done' DESC, n DESC) FILTER (WHERE told IS NOT NULL))[1] AS told
      FROM fresh GROUP BY session
    ) f WHERE d.session = f.session
  )
  SELECT coalesce(array_agg(n), '{}') INTO stored FROM fresh;
  RETURN json_build_object('stored', stored, 'known', known, 'open', coalesce(open, '{}'), 'full', coalesce(filled, '{}'));
END $$;
