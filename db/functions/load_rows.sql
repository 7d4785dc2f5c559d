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
