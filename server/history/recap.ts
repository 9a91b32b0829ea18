// What has been proved, refuted and left open, for an agent that has lost its memory.
import { and, desc, eq, isNotNull, ne, notInArray, sql } from 'drizzle-orm';
import Type, { type Static } from 'typebox';
import { Count, MaybeBoolean, MaybeString } from '../../schema/shapes.ts';
import { runs, sessions, verdicts } from '../../schema/tables.ts';
import type { LogReader } from '../store/log-reader.ts';

const RECENT_VERDICTS = 500;

export const Recapped = Type.Object({
  claim: Type.Unknown(),
  since: Count,
  because: MaybeString,
  source: MaybeString,
  /** The code has been edited since, so it may no longer hold. */
  stale: MaybeBoolean,
});

/** The latest verdict on each claim that an agent has made, newest first. */
export function recapOf(
  log: LogReader,
  session: string | undefined,
): (Static<typeof Recapped> & { verified: string })[] {
  // A desktop flow replays in the agent's own window.
  const replaySessions = log.db
    .select({ id: sessions.id })
    .from(runs)
    .innerJoin(sessions, eq(sessions.id, runs.session))
    .where(ne(sessions.kind, 'desktop'));
  const rows = log.db
    .select()
    .from(verdicts)
    .where(
      and(
        isNotNull(verdicts.claim),
        session === undefined ? notInArray(verdicts.session, replaySessions) : eq(verdicts.session, session),
      ),
    )
    .orderBy(desc(verdicts.seq))
    .limit(RECENT_VERDICTS)
    .all();
  const { editedAt = 0 } = log.db.get<{ editedAt?: number }>(
    sql`select max(seq) as editedAt from events where type = 'build.changed' and data ->> 'state' = 'updating'`,
  );
  const latest = new Map(rows.toReversed().map(({ claim, seq }) => [claim, seq]));
  return rows
    .filter(({ claim, seq }) => latest.get(claim) === seq)
    .map(({ seq, verified, claim, since, because, source }) => ({
      verified,
      claim: JSON.parse(claim ?? 'null') as unknown,
      since,
      because: because ?? undefined,
      source: source ?? undefined,
      stale: seq < editedAt || undefined,
    }));
}
