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
