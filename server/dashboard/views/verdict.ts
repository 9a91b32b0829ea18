import { and, asc, desc, eq, gt, lt } from 'drizzle-orm';
import type { StoredEvent } from '../../../schema/events.ts';
import { Count, MaybeCount, Strict } from '../../../schema/shapes.ts';
import { sessions, verdicts } from '../../../schema/tables.ts';
import { UserError } from '../../../schema/user-error.ts';
import { attemptWords, claimWords } from '../../people/wording.ts';
import type { LogReader, Range } from '../../store/log-reader.ts';
import { trimmedThrough } from '../../store/retention.ts';
import { EVALUATOR_VERSION, gather, judgeRows } from '../../verdicts/judge.ts';
import { claimTree } from './claim-tree.ts';
import { isFinding } from './overview.ts';
import { defineView, logOf } from './view.ts';
import { waterfall } from './waterfall.ts';

const MOST_ROWS = 10_000;

function firstRows(log: LogReader, range: Range): StoredEvent[] {
  const rows: StoredEvent[] = [];
  for (const row of log.read(range)) if (rows.push(row) > MOST_ROWS) break;
  return rows;
}

function neighbours({ db }: LogReader, seq: number) {
  const position = () => db.select({ seq: verdicts.seq }).from(verdicts);
  return {
    older: position()
      .where(and(isFinding, lt(verdicts.seq, seq)))
      .orderBy(desc(verdicts.seq))
      .limit(1)
      .get()?.seq,
    newer: position()
      .where(and(isFinding, gt(verdicts.seq, seq)))
      .orderBy(asc(verdicts.seq))
      .limit(1)
      .get()?.seq,
  };
}

function whyNoParts(log: LogReader, { data }: StoredEvent<'verdict.reached'>, rows: number): string | undefined {
  if (data.question.since < trimmedThrough(log)) return 'Its evidence has been trimmed from the log.';
  if (data.evaluator !== EVALUATOR_VERSION) return 'Another version of Reticle reached it.';
  return rows > MOST_ROWS ? `Its window holds more than ${MOST_ROWS} events; only the first are read here.` : undefined;
}

export const verdict = defineView(Strict({ seq: Count, file: MaybeCount }), ({ seq, file }, source) => {
  const log = logOf(source, file);
  const reached = log.at(seq);
  if (reached?.type !== 'verdict.reached') throw new UserError(`There is no verdict at position ${seq} of this log.`);
  const { session, at } = reached;
  const { question, until } = reached.data;
  const retractions = [...log.read({ session, since: seq, types: ['verdict.retracted'] })];
  const retraction = retractions.findLast(({ data }) => data.of === seq);

  // The fault that withdrew a verdict lies after its window.
  const rows = firstRows(log, { session, since: question.since, until: retraction?.seq ?? until });
  const evidence = gather(question, rows);
  const judged = rows.filter((row) => row.seq <= until);
  const noParts = whyNoParts(log, reached, judged.length);
  const { claim } = question;
  const action = evidence.actions.findLast((row) => row.seq <= until)?.data;
  return {
    at,
    verdict: (retraction ?? reached).data.verdict,
    isRetracted: retraction !== undefined,
    action: attemptWords(question, action),
    control: action?.locators?.source,
    claim: claim && claimWords(claim),
    tree: claim && !noParts ? claimTree(claim, judgeRows(question, judged).parts) : undefined,
    noParts,
    session: log.db.select().from(sessions).where(eq(sessions.id, session)).get(),
    ...waterfall(rows, evidence),
    ...neighbours(log, seq),
  };
});
