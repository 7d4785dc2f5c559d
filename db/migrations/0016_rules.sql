CREATE TABLE "rule_books" (
	"tool" text NOT NULL,
	"policy" text NOT NULL,
	"book" text NOT NULL,
	"since" timestamp with time zone NOT NULL,
	"rules" text NOT NULL,
	CONSTRAINT "rule_books_tool_policy_book_pk" PRIMARY KEY("tool","policy","book")
);

ALTER TABLE "audit" ADD COLUMN "book" text;
ALTER TABLE "audit" ADD COLUMN "rules" text;
ALTER TABLE "audit" ADD COLUMN "mistake" text;
ALTER TABLE "held_audit" ADD COLUMN "book" text;
ALTER TABLE "held_audit" ADD COLUMN "rules" text;
ALTER TABLE "held_audit" ADD COLUMN "mistake" text;

-- Every audit row is written here. Writers share a lock, and sealing waits out its holders to learn a `seq` below
-- which no row is still uncommitted. With `owners`, only the rows of those actors are written.
CREATE OR REPLACE FUNCTION append_audit(entries json, owners uuid[] DEFAULT NULL) RETURNS void LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  nothing text; -- An assignment, unlike PERFORM, does not start the executor.
BEGIN
  nothing := pg_advisory_xact_lock_shared('audit'::regclass::oid::bigint);
  INSERT INTO audit (at, actor, approver, operator, session, action, key, mac, duration, tenant, event, decision, tool,
    version, policy, mode, code, reason, outcome, target, book, rules, mistake)
  SELECT from_ms(at), actor, approver, operator, session, action, key, mac, duration, tenant, event, decision, tool,
    version, policy, mode, code, reason, outcome, target, book, rules, mistake
  FROM json_to_recordset(entries) AS e(at float8, actor uuid, approver uuid, operator uuid, session uuid, action uuid,
    key uuid, mac uuid, duration integer, tenant text, event text, decision text, tool text, version text, policy text,
    mode text, code text, reason text, outcome text, target text, book text, rules text, mistake text)
  WHERE owners IS NULL OR actor = ANY (owners);
END $$;
