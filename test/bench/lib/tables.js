/** The two tables of a home-made gate, shared by the hand-tuned and the Drizzle contender. */
export const createTables = (sql) =>
  sql`
    create table if not exists actions (
      id uuid primary key,
      user_id text not null,
      key text,
      status text not null,
      input jsonb not null,
      preview jsonb,
      digest text not null,
      output jsonb,
      created_at timestamptz not null default now()
    );
    create unique index if not exists actions_key on actions (user_id, key) where key is not null;
    create table if not exists audit (
      id bigint generated always as identity primary key,
      at timestamptz not null default now(),
      user_id text not null,
      tool text not null,
      target text not null,
      event text not null,
      action_id uuid
    )`.simple()
