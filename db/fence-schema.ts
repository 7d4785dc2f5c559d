// What the gate keeps in a team's own database: one table, and the functions that a write calls in its transaction.
// They are functions because PostgreSQL keeps their plans, whichever client or pooler the team uses.
//
// Some teams install this by hand, so a released function never changes: add one under another name.

/** A schema of its own, where the team's migration tools leave it alone. */
export const fenceSchemaOf = (mount: string): string => `${mount}_fence`

/** Makes this transaction's commit durable, whatever the server's setting. */
export const DURABLY = `set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)`

/**
 * One statement that installs whatever is missing. Neither `enter` nor `leave` reads the table, other than through
 * `on conflict`: under SERIALIZABLE, a read would make each write collide with all the others.
 */
export function installFence(mount: string): string {
  const name = fenceSchemaOf(mount)
  const schema = `"${name}"`
  return `do $install$
declare
  existing oid;
begin
  perform pg_advisory_xact_lock(hashtext('${schema}.outcomes'));
  existing := (select oid from pg_namespace where nspname = '${name}');
  if not coalesce(has_schema_privilege(existing, 'create'), has_database_privilege(current_database(), 'create')) then
    set local role to default;
  end if;
  if existing is null then
    create schema if not exists ${schema};
  end if;
  if to_regclass('${schema}.outcomes') is null then
    create table if not exists ${schema}.outcomes (action uuid primary key, deadline timestamptz not null, outcome text);
  end if;

  -- After SET ROLE, as for row-level security, this goes back to the connection's own role, as RESET ROLE would.
  -- It returns the role to restore, or null if it changed nothing.
  create or replace function ${schema}.use_own_role() returns text language plpgsql as $function$
  declare
    chosen text;
  begin
    if has_table_privilege('${schema}.outcomes'::regclass, 'insert') then
      return null;
    end if;
    chosen := current_setting('role');
    perform set_config('role', null, true);
    return chosen;
  end $function$;

  create or replace function ${schema}.refuse_commit() returns void language plpgsql as $function$
  begin
    raise invalid_transaction_termination using message = 'only the gate may commit the transaction of an action';
  end $function$;

  -- First in an action's transaction. It returns 'settled' if the action has committed before, or is fenced.
  create or replace function ${schema}.enter(id uuid, left_ms integer, lock_a integer, lock_b integer)
  returns text language plpgsql as $function$
  declare
    chosen text := ${schema}.use_own_role();
    ignored text;
  begin
    ignored := pg_advisory_xact_lock(lock_a, lock_b);
    -- The server ends the transaction if its process stalls, so that the team's rows do not stay locked.
    ignored := set_config('idle_in_transaction_session_timeout', left_ms::text, true);
    if current_setting('statement_timeout') = '0' then
      ignored := set_config('statement_timeout', left_ms::text, true);
    end if;
    ignored := ${DURABLY};
    insert into ${schema}.outcomes (action, deadline) values (id, clock_timestamp() + left_ms * interval '1 millisecond')
    on conflict do nothing;
    if not found then
      return 'settled';
    end if;
    -- A COMMIT runs the query of each cursor that is still held. So until leave() closes this one, any COMMIT fails.
    execute format('declare %I no scroll cursor with hold for select ${schema}.refuse_commit()', id);
    if chosen is not null then
      ignored := set_config('role', chosen, true);
    end if;
    return '';
  end $function$;

  -- Last in that transaction. It fails, and the transaction with it, if the time is up or enter() ran in another one.
  create or replace function ${schema}.leave(id uuid, sealed text) returns text language plpgsql as $function$
  declare
    chosen text := ${schema}.use_own_role();
    guard refcursor := id;
    left_ms bigint;
    ignored text;
  begin
    close guard;
    insert into ${schema}.outcomes (action, deadline) values (id, '-infinity')
    on conflict (action) do update set outcome = sealed
    returning ceil(date_part('epoch', deadline - clock_timestamp()) * 1000) into left_ms;
    if left_ms <= 0 then
      raise query_canceled using message = 'the time of this action is up';
    end if;
    -- The server waits for the COMMIT only until the deadline.
    ignored := set_config('idle_in_transaction_session_timeout', left_ms::text, true);
    if chosen is not null then
      ignored := set_config('role', chosen, true);
    end if;
    return '';
  end $function$;

  -- Any role may call the functions. They run with its own rights, so this gives nobody access to the table.
  grant usage on schema ${schema} to public;
  grant execute on all functions in schema ${schema} to public;
end $install$`
}
