-- The app's role may not delete from these two tables itself. Returns the larger of the two counts.
CREATE OR REPLACE FUNCTION purge_records(before timestamptz, batch integer) RETURNS integer LANGUAGE plpgsql SECURITY DEFINER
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
