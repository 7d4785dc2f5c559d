CREATE OR REPLACE FUNCTION to_ms(at timestamptz) RETURNS bigint LANGUAGE sql STABLE RETURN (date_part('epoch', at) * 1000)::bigint;
