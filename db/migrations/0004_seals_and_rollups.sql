CREATE TABLE audit_seals (
  number bigint PRIMARY KEY,
  after bigint NOT NULL,
  through bigint NOT NULL,
  newest timestamptz NOT NULL,
  previous uuid,
  digest uuid NOT NULL,
  mac uuid NOT NULL,
  listing text NOT NULL
);
-- Signatures do not compress.
ALTER TABLE audit_seals ALTER listing SET STORAGE EXTERNAL;

CREATE TABLE audit_horizon (before timestamptz PRIMARY KEY, first_seal bigint NOT NULL, mac uuid NOT NULL);

CREATE TABLE audit_rollups (
  tenant text NOT NULL,
  span text NOT NULL,
  start timestamptz NOT NULL,
  tool text NOT NULL,
  kind text NOT NULL,
  code text NOT NULL,
  reason text NOT NULL,
  ms integer NOT NULL,
  count bigint NOT NULL,
  PRIMARY KEY (tenant, span, start, tool, kind, code, reason, ms)
) WITH (fillfactor = 85);

CREATE TABLE audit_hours (
  tenant text NOT NULL,
  start timestamptz NOT NULL,
  oldest timestamptz NOT NULL,
  newest timestamptz NOT NULL,
  first_seq bigint NOT NULL,
  last_seq bigint NOT NULL,
  PRIMARY KEY (tenant, start)
) WITH (fillfactor = 85);

CREATE TABLE audit_rollup_mark (seq bigint NOT NULL);
INSERT INTO audit_rollup_mark VALUES (0);

-- The next stretch of at most `size` audit rows after `after` ends at the `seq` that this returns, and no row up to
-- there is still uncommitted. Null if there is nothing new, or if a writer takes too long.
-- A writer holds the shared lock from before it draws a `seq` until it ends. So it is enough to read the sequence and
-- outwait whoever holds the lock at that moment: no writer ever waits for this.
CREATE FUNCTION settled_audit_seq(after bigint, size integer) RETURNS bigint LANGUAGE plpgsql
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
