import { setImmediate as nextTurn } from 'node:timers/promises';
import { and, desc, eq, sql } from 'drizzle-orm';
import Type from 'typebox';
import type { EventData } from '../../../schema/events.ts';
import type { Flow } from '../../../schema/flows.ts';
import { MaybeString, Strict } from '../../../schema/shapes.ts';
import { events, runs } from '../../../schema/tables.ts';
import { UserError } from '../../../schema/user-error.ts';
import { claimOf, gradeOf } from '../../flows/claims.ts';
import { flowNames, loadFlows } from '../../flows/flow-files.ts';
import { changesBetween } from '../../gate/covered.ts';
import type { History, RunRow } from '../../gate/history.ts';
import { claimWords, stepWords } from '../../people/wording.ts';
import { runDetail } from './run.ts';
import { defineView, historyOf, type Source } from './view.ts';

const STRIP_RUNS = 20;
const CHART_RUNS = 60;

function loggedFlow({ logs }: Source, field: 'flow' | 'flowHash', value: string): Flow | undefined {
  const filter = and(eq(events.type, 'flow.saved'), eq(events.session, ''), sql`data ->> ${field} = ${value}`);
  const rows = logs.map(({ db }) => db.select().from(events).where(filter).orderBy(desc(events.seq)).get());
  const row = rows.find(Boolean);
  return row && (JSON.parse(row.data) as EventData<'flow.saved'>).definition;
}

/** An export may be opened with no project, so its flows are those that it has run. */
function namesOf({ root, logs, isConnected }: Source): string[] {
  if (isConnected) return flowNames(root);
  const run = logs.flatMap(({ db }) =>
    db.selectDistinct({ flow: runs.flow }).from(runs).where(eq(runs.purpose, 'verify')).all(),
  );
  return [...new Set(run.map(({ flow }) => flow))].sort();
}

/** How often the outcome flipped between two runs of the same flow on the same files. */
function flipsIn(history: History, newestFirst: RunRow[]): number {
  const decided = newestFirst.filter(({ outcome }) => outcome !== 'unknown' && outcome !== 'unstarted');
  return decided.filter((run, index) => {
    const earlier = decided[index + 1];
    if (earlier?.flowHash !== run.flowHash || (earlier.outcome === 'passed') === (run.outcome === 'passed'))
      return false;
    const [before, after] = [history.covered(earlier.covered), history.covered(run.covered)];
    return before && after && changesBetween(before, after).length === 0;
  }).length;
}

function summaryOf(source: Source, history: History, name: string, limit: number) {
  const onDisk = source.isConnected && loadFlows(source.root, [name]);
  const definition = onDisk ? onDisk.flows[0]?.flow : loggedFlow(source, 'flow', name);
  const rows = history.runs({ flow: name, limit });
  const summary = {
    name,
    intent: definition?.intent,
    grade: definition && gradeOf(definition),
    error: onDisk?.broken[0]?.error,
    flips: flipsIn(history, rows),
    runs: rows.map(({ id, at, outcome, ms, step, because }) => ({ id, at, outcome, ms, step, because })),
  };
  return { summary, definition, rows };
}

export const flows = defineView(Strict({}), async (_args, source) => {
  const history = historyOf(source);
  const summaries = [];
  for (const name of namesOf(source)) {
    summaries.push(summaryOf(source, history, name, STRIP_RUNS).summary);
    // A verdict must not wait for hundreds of flows.
    await nextTurn();
  }
  return summaries;
});

export const flow = defineView(Strict({ name: Type.String(), run: MaybeString }), ({ name, run: id }, source) => {
  const history = historyOf(source);
  const { summary, definition, rows } = summaryOf(source, history, name, CHART_RUNS);
  if (rows.length === 0 && !namesOf(source).includes(name)) throw new UserError('There is no flow of that name.');
  const run = id === undefined ? rows[0] : rows.find((row) => row.id === id);
  if (id !== undefined && !run) throw new UserError(`That run is not among the last ${CHART_RUNS} of this flow.`);

  // A failing step is a step of the flow as it read then.
  const played = (run && loggedFlow(source, 'flowHash', run.flowHash)) ?? definition;
  const steps = played?.steps.map((step) => {
    const claim = claimOf(step);
    return { words: stepWords(step), claim: claim && claimWords(claim) };
  });
  const isEarlierPass = (row: RunRow) => row.outcome === 'passed' && row.id !== run?.id && row.at <= (run?.at ?? 0);
  const lastPass =
    rows.find(isEarlierPass) ?? history.runs({ flow: name, outcome: 'passed', limit: 1 }).find(isEarlierPass);
  return { ...summary, steps, run: run && runDetail(source, history, run, lastPass) };
});
