-- Deletes actions. An earlier write on one of their targets would then look like the latest one, and undoing it would
-- overwrite later work, so it is marked as one whose place among other writes is unknown.
CREATE OR REPLACE FUNCTION delete_actions(ids uuid[]) RETURNS void LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  exposed uuid[] := ARRAY(
    SELECT earlier.id FROM (
      SELECT held AS target, max(success) AS success FROM actions, unnest(target || locks) held
      WHERE id = ANY (ids) AND status = 'succeeded' AND undoes IS NULL GROUP BY held
    ) gone JOIN actions earlier ON (earlier.target = gone.target OR earlier.locks @> ARRAY[gone.target])
    WHERE earlier.success < gone.success AND earlier.status = 'succeeded' AND earlier.facts -> 'orderUnknown' IS NULL
      AND earlier.id <> ALL (ids));
BEGIN
  UPDATE actors SET version = version + 1 WHERE id IN (SELECT actor FROM actions WHERE id = ANY (exposed));
  UPDATE actions SET facts = (facts::jsonb || '{"orderUnknown": true}')::json WHERE id = ANY (exposed);
  DELETE FROM idempotency_keys k USING actions a
  WHERE a.id = ANY (ids) AND k.actor = a.actor AND k.key = (a.facts ->> 'key')::uuid AND k.action = a.id;
  -- A job that carries what it needs releases a reservation, which must happen even though its action is gone.
  DELETE FROM jobs j USING actions a WHERE a.id = ANY (ids) AND j.id = a.id AND (j.payload IS NULL OR a.success IS NOT NULL);
  UPDATE jobs SET due = now(), actor = NULL WHERE id = ANY (ids);
  DELETE FROM actions WHERE id = ANY (ids);
END $$;
