import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, sqliteTable, sqliteView, text } from 'drizzle-orm/sqlite-core';
import type { Run, RunOutcome } from './flows.ts';

const flag = (name: string) => integer(name, { mode: 'boolean' });

/** The log. Every other table but `deliveries` is a projection of it. */
export const events = sqliteTable(
  'events',
  {
    seq: integer('seq').primaryKey({ autoIncrement: true }),
    session: text('session').notNull(),
    document: text('document'),
    n: integer('n'),
    at: integer('at').notNull(),
    type: text('type').notNull(),
    cause: text('cause'),
    background: integer('background').notNull(),
    data: text('data').notNull(),
  },
  (table) => [index('events_by_type').on(table.type, table.session)],
);

/** The last event number taken from each document. A document sends in order, so anything up to it is a repeat. */
export const deliveries = sqliteTable(
  'deliveries',
  {
    session: text('session').notNull(),
    document: text('document').notNull(),
    n: integer('n').notNull(),
    seq: integer('seq').notNull(),
  },
  (table) => [primaryKey({ columns: [table.session, table.document] })],
);

export const sessions = sqliteTable(
  'sessions',
  {
    id: text('id').primaryKey(),
    /** The position of its latest connection. */
    seq: integer('seq').notNull(),
    kind: text('kind').notNull(),
    url: text('url').notNull(),
    title: text('title').notNull(),
    connectedAt: integer('connected_at').notNull(),
    closedAt: integer('closed_at'),
  },
  (table) => [index('sessions_by_close').on(table.closedAt)],
);

export const requestRows = sqliteTable(
  'request_rows',
  {
    seq: integer('seq').primaryKey(),
    session: text('session').notNull(),
    id: text('id').notNull(),
    at: integer('at').notNull(),
    cause: text('cause'),
    background: flag('background').notNull(),
    method: text('method').notNull(),
    url: text('url').notNull(),
    endedSeq: integer('ended_seq'),
    status: integer('status'),
    ok: flag('ok'),
    ms: integer('ms'),
    error: text('error'),
  },
  (table) => [index('requests_by_id').on(table.session, table.id), index('requests_by_session').on(table.session)],
);

export const verdicts = sqliteTable(
  'verdicts',
  {
    seq: integer('seq').primaryKey(),
    session: text('session').notNull(),
    at: integer('at').notNull(),
    verified: text('verified').notNull(),
    grade: text('grade'),
    claim: text('claim'),
    because: text('because'),
    source: text('source'),
    since: integer('since').notNull(),
    until: integer('until').notNull(),
    retractedAt: integer('retracted_at'),
  },
  (table) => [index('verdicts_by_session').on(table.session), index('verdicts_by_result').on(table.verified)],
);

export const runs = sqliteTable(
  'runs',
  {
    seq: integer('seq').primaryKey(),
    id: text('id').notNull(),
    at: integer('at').notNull(),
    flow: text('flow').notNull(),
    flowHash: text('flow_hash').notNull(),
    purpose: text('purpose').$type<Run['purpose']>().notNull(),
    outcome: text('outcome').$type<RunOutcome>().notNull(),
    ms: integer('ms').notNull(),
    commit: text('git_commit'),
    covered: text('covered'),
    session: text('session'),
    since: integer('since').notNull(),
    step: integer('step'),
    because: text('because'),
    source: text('source'),
  },
  (table) => [index('runs_by_flow').on(table.flow, table.flowHash)],
);

/** Where each `files.covered` event is. Runs that cover the same files share one. */
export const coveredSets = sqliteTable(
  'covered_sets',
  { seq: integer('seq').primaryKey(), id: text('id').notNull() },
  (table) => [index('covered_sets_by_id').on(table.id)],
);

// Only `npm run db:generate` reads these exports.
const view = (name: string, query: string) => sqliteView(name, {}).as(sql.raw(query));

export const requests = view(
  'requests',
  `select r.seq, r.session, r.at, r.cause, r.background, r.method, r.url, r.status, r.ok, r.ms, r.error,
  coalesce((select data ->> 'body' from events where seq = r.seq), (select data ->> 'requestBody' from events where seq = r.ended_seq)) as request_body,
  (select data ->> 'body' from events where seq = r.ended_seq) as response_body
  from request_rows r`,
);

export const consoleLines = view(
  'console',
  `select seq, session, at, cause, background, coalesce(data ->> 'level', 'error') as level, data ->> 'text' as text,
  type = 'error.uncaught' as uncaught
  from events where type in ('console.logged', 'error.uncaught')`,
);

export const signals = view(
  'signals',
  `select seq, session, at, cause, background, data ->> 'name' as name, data -> 'data' as data
  from events where type = 'signal.emitted'`,
);

export const actions = view(
  'actions',
  `select seq, session, at, cause as id, data ->> 'action' as action, data ->> '$.locators.role' as role,
  data ->> '$.locators.name' as name, data ->> '$.locators.source' as source, data ->> 'url' as url, data -> 'args' as args
  from events where type = 'action.started'`,
);

export const runFiles = view(
  'run_files',
  `select r.id as run, r.flow, f.value ->> 0 as path, f.value ->> 1 as hash
  from runs r join covered_sets c on c.id = r.covered join events e on e.seq = c.seq, json_each(e.data, '$.fileHashes') f`,
);
