import { basename, relative } from 'node:path';
import { and, count, desc, eq, isNotNull, isNull, lt, ne, sql } from 'drizzle-orm';
import Type from 'typebox';
import type { StoredEvent } from '../../../schema/events.ts';
import type { Predicate } from '../../../schema/predicates.ts';
import { MaybeCount, MaybeString, Strict } from '../../../schema/shapes.ts';
import { sessions, verdicts } from '../../../schema/tables.ts';
import { Verified } from '../../../schema/verdicts.ts';
import { openMarks } from '../../people/marks.ts';
import { attemptWords, claimWords } from '../../people/wording.ts';
import type { LogReader } from '../../store/log-reader.ts';
import { defineView, logOf, type Source } from './view.ts';

const PAGE = 50;
const COUNTED = 1000;
const CLOSED_SESSIONS = 4;

/** An action with no claim and no fault, such as an agent's typing, is no finding. */
export const isFinding = sql`(${verdicts.claim} is not null or +${verdicts.verified} = 'no')`;

export const project = defineView(Strict({}), (_args, { root, paths, isConnected }) => ({
  root,
  name: isConnected ? basename(root) : paths.map((path) => basename(path)).join(', '),
  files: paths.map((path) => relative(root, path)),
  isLive: isConnected !== undefined,
}));

/** The action never changes, and the page asks again every second. */
const actionsByVerdict = new Map<string, string>();

function lastAction(log: LogReader, { seq, session, since, until }: typeof verdicts.$inferSelect) {
  const key = `${session} ${seq}`;
  if (!actionsByVerdict.has(key)) {
    if (actionsByVerdict.size > COUNTED) actionsByVerdict.clear();
    const [action] = log.readBack({ session, since, until, types: ['action.started'] });
    const { question } = (log.at(seq) as StoredEvent<'verdict.reached'>).data;
    actionsByVerdict.set(key, attemptWords(question, action?.data));
  }
  return actionsByVerdict.get(key) ?? '';
}

function recentSessions({ db }: LogReader, { isConnected }: Source) {
  // A backend has no verdicts of its own.
  const isSubject = ne(sessions.kind, 'backend');
  const open = db
    .select()
    .from(sessions)
    .where(and(isSubject, isNull(sessions.closedAt)))
    .orderBy(desc(sessions.seq))
    .limit(PAGE);
  const closed = db
    .select()
    .from(sessions)
    .where(and(isSubject, isNotNull(sessions.closedAt)))
    .orderBy(desc(sessions.closedAt));
  return [...open.all(), ...closed.limit(CLOSED_SESSIONS).all()].map((row) => ({
    ...row,
    isConnected: isConnected?.(row.id) ?? false,
  }));
}

function countRecent({ db }: LogReader, session: string | undefined): Record<Verified, number> {
  const recent = db
    .select({ verified: verdicts.verified })
    .from(verdicts)
    .where(and(isFinding, session === undefined ? undefined : eq(verdicts.session, session)))
    .orderBy(desc(verdicts.seq))
    .limit(COUNTED)
    .as('recent');
  const rows = db.select({ verified: recent.verified, rows: count() }).from(recent).groupBy(recent.verified).all();
  return { yes: 0, no: 0, unknown: 0, ...Object.fromEntries(rows.map((row) => [row.verified, row.rows])) };
}

export const overview = defineView(
  Strict({ result: Type.Optional(Verified), session: MaybeString, before: MaybeCount, file: MaybeCount }),
  ({ result, session, before, file }, source) => {
    const log = logOf(source, file);
    const filter = and(
      isFinding,
      result && eq(verdicts.verified, result),
      session === undefined ? undefined : eq(verdicts.session, session),
      before === undefined ? undefined : lt(verdicts.seq, before),
    );
    const rows = log.db
      .select()
      .from(verdicts)
      .where(filter)
      .orderBy(desc(verdicts.seq))
      .limit(PAGE + 1)
      .all();
    const provedLater = new Set<string>();
    const shown = rows.slice(0, PAGE).map((row) => {
      const action = lastAction(log, row);
      const attempt = JSON.stringify([action, row.claim]);
      const isFixed = row.verified !== 'yes' && provedLater.has(attempt);
      if (row.verified === 'yes') provedLater.add(attempt);
      const claim = row.claim === null ? undefined : claimWords(JSON.parse(row.claim) as Predicate);
      return { ...row, verified: row.verified as Verified, claim, action, isFixed };
    });
    return {
      verdicts: shown,
      hasOlder: rows.length > PAGE,
      counts: countRecent(log, session),
      counted: COUNTED,
      sessions: recentSessions(log, source),
      marks: openMarks(log)
        .slice(-PAGE)
        .map(({ seq, data }) => ({ seq, ...data })),
    };
  },
);
