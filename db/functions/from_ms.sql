CREATE OR REPLACE FUNCTION from_ms(ms float8) RETURNS timestamptz LANGUAGE sql IMMUTABLE RETURN to_timestamp(ms / 1000);
