-- The partitions of `parent` that end by `before`, oldest first. What is younger than the owner's floor never counts.
CREATE OR REPLACE FUNCTION expired_partitions(parent text, before timestamptz) RETURNS TABLE (child text, ends timestamptz)
LANGUAGE sql STABLE SET search_path FROM CURRENT SET datestyle = ISO SET timezone = 'UTC' AS $$
  SELECT * FROM (
    SELECT relname::text, substring(pg_get_expr(relpartbound, c.oid) FROM 'TO \(''(.*)''\)')::timestamptz AS ends
    FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid WHERE inhparent = to_regclass(quote_ident(parent))
  ) bounds
  WHERE ends <= before AND ends <= (SELECT now() - floor * interval '24 hours' FROM retention WHERE log = parent)
  ORDER BY ends
$$;
