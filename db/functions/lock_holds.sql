-- Taken by whatever changes a hold, and by whatever removes rows unless they are held.
CREATE OR REPLACE FUNCTION lock_holds() RETURNS void LANGUAGE sql SET search_path FROM CURRENT
RETURN pg_advisory_xact_lock('held_turns'::regclass::oid::bigint);
