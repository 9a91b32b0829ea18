import Type, { type Static } from 'typebox';
import type { Run } from '../../schema/flows.ts';
import { Count, MaybeBoolean, MaybeCount, MaybeStrings, Strict } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { FaultReport, injectFaults, reportOf, type FaultOutcome } from '../faults/inject.ts';
import { loadFlows, type SavedFlow } from '../flows/flow-files.ts';
import type { Suite } from '../flows/suite.ts';
import { History } from '../gate/history.ts';
import { standingsOf } from '../gate/standing.ts';
import { WorkTree } from '../gate/work-tree.ts';
import { some } from '../lists.ts';
import { takeFirst } from './budget.ts';
import { placeFields, ReplayResult, resultOf, withSuite } from './suites.ts';
import { defineTool, type Context } from './tool.ts';

const FlowResult = Type.Object({ flow: Type.String(), ...ReplayResult.properties, ms: MaybeCount });
export type FlowResult = Static<typeof FlowResult>;

export const SuiteResult = Type.Object({
  total: Count,
  passed: Count,
  failed: Count,
  failures: Type.Optional(Type.Array(FlowResult)),
  omitted: MaybeCount,
  /** Every flow's result, on request. */
  runs: Type.Optional(Type.Array(FlowResult)),
  faults: Type.Optional(FaultReport),
});
export type SuiteResult = Static<typeof SuiteResult>;

const SuiteArgs = Strict({
  names: MaybeStrings,
  changed: Type.Optional(
    Type.Boolean({ description: 'Only the flows that the gate would refuse, each until it would not.' }),
  ),
  parallel: Type.Optional(Type.Integer({ minimum: 1, maximum: 16 })),
  faults: Type.Optional(
    Type.Boolean({ description: 'Also fail each write in turn, and report where the app still shows success.' }),
  ),
  verbose: MaybeBoolean,
  ...placeFields,
});

const labelOf = ({ status, outcome }: FlowResult) =>
  status === 'ok' ? 'ok' : outcome === 'unknown' ? 'unknown' : 'FAIL';

/** Replays a flow that many times, or until it does not pass. */
async function replayTimes(suite: Suite, saved: SavedFlow, times: number): Promise<Run> {
  let run = await suite.once(saved);
  for (let done = 1; done < times && run.outcome === 'passed'; done++) run = await suite.again(saved);
  return run;
}

export async function verifyFlows(
  { names, changed, faults, verbose, ...options }: Static<typeof SuiteArgs>,
  context: Context,
): Promise<SuiteResult> {
  const { root, log } = context.services;
  const { flows, broken } = loadFlows(root, names && [...new Set(names)]);
  const standings = changed ? standingsOf(flows, new History([log.db]), await WorkTree.read(root)) : [];
  const wanted = flows
    .map((saved, index) => ({ saved, times: standings[index]?.passesNeeded ?? 1 }))
    .filter(({ times }) => times > 0);
  const total = wanted.length + broken.length;
  let done = 0;
  context.progress({ done, total });
  const report = (result: FlowResult) => {
    context.progress({ done: ++done, total, message: `${labelOf(result).padEnd(8)}${result.flow}` });
    return result;
  };
  const unread = broken.map(({ name, error }) => report({ flow: name, status: 'error', because: error }));
  const outcomes: FaultOutcome[] = [];
  const replayed = await withSuite(context, flows, options, async (suite) => {
    const results = await Promise.all(
      wanted.map(async ({ saved, times }) => {
        const run = await replayTimes(suite, saved, times);
        return report({ flow: saved.name, ...resultOf(run), ms: verbose ? run.ms : undefined });
      }),
    );
    const onTried = (message: string) => context.progress({ done: ++done, message });
    // One at a time, so that no flow changes the data that another's page is being compared on.
    for (const { saved } of wanted.filter((_, index) => faults && results[index]?.status === 'ok'))
      outcomes.push(...(await injectFaults(context.services, suite, saved, onTried)));
    return results;
  });
  const runs = [...unread, ...replayed];
  const failures = runs.filter(({ status }) => status !== 'ok');
  const { taken, omitted } = takeFirst(failures);
  const totals = {
    total,
    passed: total - failures.length,
    failed: failures.length,
    faults: faults ? reportOf(outcomes) : undefined,
  };
  return verbose ? { ...totals, runs } : { ...totals, failures: some(taken), omitted };
}

export const flowVerify = defineTool({
  name: 'flow_verify',
  description: 'Replay the saved flows, side by side in fresh tabs. It gives the totals, and the failures only.',
  effect: 'write',
  input: SuiteArgs,
  output: SuiteResult,
  async handler(args, context) {
    const result = await verifyFlows(args, context);
    if (result.total === 0 && !args.changed)
      throw new UserError('There is no flow to replay. Prove a journey, then call reticle_flow_save.');
    return result;
  },
});
