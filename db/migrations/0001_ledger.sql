-- Migrations run with the mount's schema as search_path, so names are unqualified.
-- What every call rewrites whole is json, not jsonb: it is stored as it arrives.

CREATE TABLE actors (
  id uuid PRIMARY KEY,
  tenant text NOT NULL,
  version bigint NOT NULL DEFAULT 0,
  salt text,
  usage json NOT NULL DEFAULT '{"day":0,"counters":{}}',
  revoked timestamptz,
  held timestamptz,
  created timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 70); -- Every call updates this row and a session: room on the page spares the indexes.
CREATE INDEX actors_revoked ON actors (tenant, id) WHERE revoked IS NOT NULL;
CREATE INDEX actors_held ON actors (tenant, id) WHERE held IS NOT NULL;

CREATE TABLE subjects (
  lookup uuid PRIMARY KEY,
  actor uuid NOT NULL CONSTRAINT subjects_actor UNIQUE,
  user_id text NOT NULL
);

CREATE TABLE sessions (
  id uuid PRIMARY KEY,
  actor uuid NOT NULL,
  visitor uuid,
  tenant text NOT NULL,
  locale text NOT NULL,
  tools jsonb,
  state json NOT NULL,
  created timestamptz NOT NULL
) WITH (fillfactor = 70);
CREATE INDEX sessions_actor ON sessions (actor, id);
-- Or a search in a small tenant would walk every other tenant's chats.
CREATE INDEX sessions_tenant ON sessions (tenant, id) WHERE tenant <> '';

CREATE TABLE actions (
  id uuid PRIMARY KEY,
  actor uuid NOT NULL,
  session uuid NOT NULL,
  tenant text NOT NULL,
  tool text NOT NULL,
  fingerprint uuid NOT NULL,
  target uuid NOT NULL,
  undoes uuid,
  created timestamptz NOT NULL,
  status text NOT NULL,
  changed timestamptz NOT NULL,
  due timestamptz,
  revision bigint NOT NULL,
  success bigint,
  facts json NOT NULL,
  ref text NOT NULL,
  body text NOT NULL,
  result text
) WITH (autovacuum_vacuum_scale_factor = 0.02);
-- Ciphertext does not compress.
ALTER TABLE actions ALTER body SET STORAGE EXTERNAL, ALTER result SET STORAGE EXTERNAL;
CREATE SEQUENCE success_order;
-- This index is what lets one write at a time hold a target, across instances.
CREATE UNIQUE INDEX actions_hold ON actions (target) WHERE status IN ('running', 'unknown');
CREATE INDEX actions_waiting ON actions (session) WHERE status IN ('needs_confirmation', 'needs_approval');
CREATE INDEX actions_history ON actions (target, success) WHERE status = 'succeeded';
CREATE INDEX actions_identical ON actions (actor, fingerprint);
CREATE INDEX actions_session ON actions (session);

CREATE TABLE idempotency_keys (
  actor uuid NOT NULL,
  key uuid NOT NULL,
  action uuid NOT NULL,
  created timestamptz NOT NULL,
  PRIMARY KEY (actor, key)
);

CREATE TABLE handoffs (
  id uuid PRIMARY KEY,
  actor uuid NOT NULL,
  session uuid NOT NULL,
  action uuid,
  tenant text NOT NULL,
  cause text NOT NULL,
  status text NOT NULL,
  taker uuid,
  note text,
  created timestamptz NOT NULL,
  changed timestamptz NOT NULL
);
CREATE INDEX handoffs_queue ON handoffs (tenant, status, id);
CREATE INDEX handoffs_session ON handoffs (session);

CREATE TABLE key_wraps (generation integer PRIMARY KEY, wrapped text NOT NULL);

CREATE TABLE modes (scope text NOT NULL, tool text NOT NULL, mode text NOT NULL, PRIMARY KEY (scope, tool));
CREATE TABLE mode_version (version bigint PRIMARY KEY);
INSERT INTO mode_version VALUES (0);

CREATE TABLE events (
  id uuid PRIMARY KEY,
  payload jsonb NOT NULL,
  due timestamptz NOT NULL,
  attempts integer NOT NULL DEFAULT 0
);
CREATE INDEX events_due ON events (due);

CREATE TABLE audit (
  seq bigserial NOT NULL,
  at timestamptz NOT NULL,
  actor uuid,
  approver uuid,
  operator uuid,
  session uuid,
  action uuid,
  key uuid,
  mac uuid NOT NULL,
  duration integer,
  tenant text NOT NULL,
  event text NOT NULL,
  decision text NOT NULL,
  tool text,
  version text,
  policy text,
  mode text,
  code text,
  reason text,
  outcome text,
  target text
) PARTITION BY RANGE (at);
CREATE INDEX audit_seq ON audit (seq);
-- An app without tenants does not pay for this one.
CREATE INDEX audit_tenant ON audit (tenant, seq) WHERE tenant <> '';
CREATE INDEX audit_actor ON audit (actor, seq);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON audit FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- Adds the partition that holds `day`, named <parent>_<first day>. The audit's span a week, the dialog log's a day.
-- ATTACH, unlike CREATE ... PARTITION OF, does not make inserts wait behind readers.
-- It runs as the owner, so that the app's own role needs no right to create tables.
CREATE FUNCTION add_partition(parent text, day date) RETURNS void LANGUAGE plpgsql SECURITY DEFINER
SET search_path FROM CURRENT SET timezone = 'UTC' SET lock_timeout = '5s' AS $$
DECLARE
  span text := CASE parent WHEN 'audit' THEN 'week' ELSE 'day' END;
  first timestamptz := date_trunc(span, day::timestamptz);
  child text := parent || to_char(first, '_YYYYMMDD');
BEGIN
  IF to_regclass(quote_ident(child)) IS NOT NULL THEN RETURN; END IF;
  EXECUTE format('LOCK TABLE ONLY %I IN SHARE UPDATE EXCLUSIVE MODE', parent);
  EXECUTE format('CREATE TABLE %I (LIKE %I INCLUDING STORAGE)', child, parent);
  EXECUTE format('ALTER TABLE %I ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
    parent, child, first, first + ('1 ' || span)::interval);
EXCEPTION WHEN duplicate_table OR unique_violation THEN
  NULL; -- Another instance added it first.
END $$;
REVOKE ALL ON FUNCTION add_partition FROM PUBLIC;
