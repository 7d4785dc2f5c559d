-- Drops the oldest expired partition, after copying out what is under legal hold. False if there is none, or if
-- readers were in the way. It runs as the owner, which rules out DETACH CONCURRENTLY: no function may contain that.
-- Writers queue behind a waiting DROP, so it never waits for more than an instant, and tries again instead.
CREATE OR REPLACE FUNCTION drop_partition(parent text, before timestamptz) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER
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
