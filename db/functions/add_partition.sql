-- As before, but with that identity, which a partition does not inherit.
CREATE OR REPLACE FUNCTION add_partition(parent text, day date) RETURNS void LANGUAGE plpgsql SECURITY DEFINER
SET search_path FROM CURRENT SET timezone = 'UTC' SET lock_timeout = '5s' AS $$
DECLARE
  span text := CASE parent WHEN 'audit' THEN 'week' ELSE 'day' END;
  first timestamptz := date_trunc(span, day::timestamptz);
  child text := parent || to_char(first, '_YYYYMMDD');
BEGIN
  IF to_regclass(quote_ident(child)) IS NOT NULL THEN RETURN; END IF;
  EXECUTE format('LOCK TABLE ONLY %I IN SHARE UPDATE EXCLUSIVE MODE', parent);
  EXECUTE format('CREATE TABLE %I (LIKE %I INCLUDING STORAGE)', child, parent);
  EXECUTE format('ALTER TABLE %I REPLICA IDENTITY FULL', child);
  EXECUTE format('ALTER TABLE %I ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
    parent, child, first, first + ('1 ' || span)::interval);
EXCEPTION WHEN duplicate_table OR unique_violation THEN
  NULL; -- Another instance added it first.
END $$;
