import Type from 'typebox';
import { logPath } from '../../adapters/project.ts';
import { cut } from '../../schema/matching.ts';
import { MaybeBoolean, MaybeCount, MaybeString, MaybeValue, Strict } from '../../schema/shapes.ts';
import { loadFlows } from '../flows/flow-files.ts';
import { some } from '../lists.ts';
import { History } from '../gate/history.ts';
import { standingsOf } from '../gate/standing.ts';
import { WorkTree } from '../gate/work-tree.ts';
import { recapOf, Recapped } from '../history/recap.ts';
import { runHistory, RunHistory } from '../history/run-history.ts';
import { runSql } from '../store/sql.ts';
import { describeViews, EXAMPLES } from '../store/views.ts';
import { REPLY_CHARS, takeFirst } from './budget.ts';
import { defineTool } from './tool.ts';

const MOST_ROWS = 200;
const MOST_CELL_CHARS = 600;
const Recaps = Type.Optional(Type.Array(Recapped));

export const sql = defineTool({
  name: 'sql',
  description: 'Read the log with one SQLite SELECT. With no sql, the views and example questions.',
  effect: 'read',
  input: Strict({ sql: MaybeString }),
  output: Type.Object({
    rows: MaybeValue,
    columns: MaybeValue,
    truncated: MaybeBoolean,
    views: MaybeValue,
    examples: MaybeValue,
  }),
  async handler({ sql: text }, { services: { root } }) {
    if (!text?.trim()) return { views: describeViews(), examples: EXAMPLES };
    const { rows, columns, truncated } = await runSql({ paths: [logPath(root)], sql: text, maxRows: MOST_ROWS });
    const short = (cell: unknown) => (typeof cell === 'string' ? cut(cell, MOST_CELL_CHARS) : cell);
    const { taken, omitted } = takeFirst(
      rows.map((row) => Object.fromEntries(columns.map((name) => [name, short(row[name])]))),
    );
    return {
      rows: taken,
      columns: rows.length === 0 ? columns : undefined,
      truncated: truncated || omitted !== undefined || undefined,
    };
  },
});

export const project = defineTool({
  name: 'project',
  description:
    'Recent replays, and for each broken flow the edit at which it broke and the files changed since its last pass.',
  effect: 'read',
  input: Strict({ name: MaybeString, limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 200 })) }),
  output: Type.Object({ ...Type.Partial(RunHistory).properties, omitted: MaybeCount, next: MaybeString }),
  async handler({ name, limit = 10 }, { services: { root, log } }) {
    const history = await runHistory(root, new History([log.db]), name, limit);
    const [runs, flows] = [
      takeFirst(history.runs, limit, REPLY_CHARS / 2),
      takeFirst(history.flows, Infinity, REPLY_CHARS / 2),
    ];
    const omitted = (runs.omitted ?? 0) + (flows.omitted ?? 0) || undefined;
    return {
      runs: runs.taken,
      flows: some(flows.taken),
      omitted,
      next: runs.taken.length === 0 ? 'Nothing has been replayed. Call reticle_flow_verify.' : undefined,
    };
  },
});

export const context = defineTool({
  name: 'context',
  description: 'What has been proved, refuted and left open so far, and which flows still need a replay.',
  effect: 'read',
  input: Strict({}),
  output: Type.Object({
    proved: Recaps,
    refuted: Recaps,
    open: Recaps,
    omitted: MaybeCount,
    flows: MaybeValue,
    next: MaybeString,
  }),
  async handler(_args, { services: { root, log }, sessionId }) {
    const recap = recapOf(log, sessionId);
    const [proved, refuted, open] = ['yes', 'no', 'unknown'].map((wanted) =>
      some(
        takeFirst(
          recap.flatMap(({ verified, ...rest }) => (verified === wanted ? [rest] : [])),
          15,
          REPLY_CHARS / 4,
        ).taken,
      ),
    );
    const saved = loadFlows(root);
    const flows: Record<string, string[]> =
      saved.broken.length > 0 ? { broken: saved.broken.map(({ name }) => name) } : {};
    for (const { name, state } of standingsOf(saved.flows, new History([log.db]), await WorkTree.read(root)))
      (flows[state] ??= []).push(name);
    const counted = Object.entries(flows).map(([state, names]) => [state, names.length > 20 ? names.length : names]);
    return {
      proved,
      refuted,
      open,
      omitted: recap.length - [proved, refuted, open].flatMap((list) => list ?? []).length || undefined,
      flows: counted.length > 0 ? Object.fromEntries(counted) : undefined,
      next: recap.length === 0 ? 'No claim has been made yet. Prove one with reticle_act_and_wait.' : undefined,
    };
  },
});
