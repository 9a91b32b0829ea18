import Type from 'typebox';
import { MaybeBoolean, MaybeStrings, Strict } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { loadFlow } from '../flows/flow-files.ts';
import { Healer, Proposal } from '../flows/heal.ts';
import { storeFlow } from '../flows/save.ts';
import { History } from '../gate/history.ts';
import { runHistory } from '../history/run-history.ts';
import { some } from '../lists.ts';
import { placeFields, ReplayResult, resultOf, withSuite } from './suites.ts';
import { defineTool } from './tool.ts';

export const flowReplay = defineTool({
  name: 'flow_replay',
  description:
    'Replay one flow in a fresh tab. A failure names the step, its source, and the files changed since the last pass.',
  effect: 'write',
  input: Strict({ flowName: Type.String(), ...placeFields }),
  output: Type.Object({ ...ReplayResult.properties, changed: MaybeStrings }),
  async handler({ flowName, ...place }, context) {
    const { root, log } = context.services;
    const saved = loadFlow(root, flowName);
    const run = await withSuite(context, [saved], place, (suite) => suite.once(saved));
    const story = run.failure && (await runHistory(root, new History([log.db]), flowName, 0)).flows[0];
    return { ...resultOf(run), changed: story?.changedSinceLastPass };
  },
});

export const flowHeal = defineTool({
  name: 'flow_heal',
  description:
    "Find a flow's changed controls again, and replay it with them. With apply, save the new targets if every claim still holds.",
  effect: 'write',
  input: Strict({ flowName: Type.String(), apply: MaybeBoolean, ...placeFields }),
  output: Type.Object({
    ...ReplayResult.properties,
    status: Type.Enum(['healed', 'nothing_to_heal', 'unhealable', 'consequence_broken']),
    proposals: Type.Optional(Type.Array(Proposal)),
    applied: MaybeBoolean,
  }),
  async handler({ flowName, apply = false, ...place }, context) {
    const { services } = context;
    const saved = loadFlow(services.root, flowName);
    const healer = new Healer();
    const run = await withSuite(context, [saved], place, (suite) =>
      suite.again(saved, { purpose: 'heal', retarget: healer.retarget }),
    );
    const proposals = some(healer.proposals);
    const isTied = proposals?.some(({ tie }) => tie);
    if (run.outcome !== 'passed' || isTied) {
      const status = run.outcome === 'failed' && !isTied ? ('consequence_broken' as const) : ('unhealable' as const);
      const next = isTied ? 'Several elements fit equally. Choose one, and edit the target in the flow.' : undefined;
      return { ...resultOf(run), status, proposals, applied: false, next };
    }
    if (!proposals) return { status: 'nothing_to_heal' as const };
    if (apply && loadFlow(services.root, flowName).hash !== saved.hash)
      throw new UserError('The flow was edited during the trial. Heal it again.');
    if (apply) storeFlow(services, flowName, { ...saved.flow, steps: healer.apply(saved.flow.steps) });
    const next = apply
      ? 'Replay it, so that the gate has a pass.'
      : 'Every claim holds with these targets. Send apply: true to save them.';
    return { status: 'healed' as const, proposals, applied: apply, next };
  },
});
