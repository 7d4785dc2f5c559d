-- The next stretch of at most `size` audit rows after `after` ends at the `seq` that this returns, and no row up to
-- there is still uncommitted. Null if there is nothing new, or if a writer takes too long.
-- A writer holds the shared lock from before it draws a `seq` until it ends. So it is enough to read the sequence and
-- outwait whoever holds the lock at that moment: no writer ever waits for this.
CREATE OR REPLACE FUNCTION settled_audit_seq(after bigint, size integer) RETURNS bigint LANGUAGE plpgsql
SET search_path FROM CURRENT SET jit = off AS $$
DECLARE
  drawn bigint := pg_sequence_last_value('audit_seq_seq');
  writers text[];
  first bigint;
BEGIN
  IF drawn IS NULL OR drawn <= after THEN RETURN NULL; END IF;
  FOR attempt IN 1..50 LOOP
    writers := ARRAY(
      SELECT virtualtransaction FROM pg_locks
      WHERE locktype = 'advisory' AND classid = 0 AND objid = 'audit'::regclass::oid AND objsubid = 1
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND (writers IS NULL OR virtualtransaction = ANY (writers)));
    IF writers = '{}' THEN
      SELECT min(seq) INTO first FROM audit WHERE seq > after;
      -- It ends at a committed row: a number that was only drawn may be drawn again after a crash.
      RETURN (SELECT max(seq) FROM audit WHERE seq >= first AND seq <= least(drawn, first + size - 1));
    END IF;
    PERFORM pg_sleep(0.01);
  END LOOP;
  RETURN NULL;
END $$;
