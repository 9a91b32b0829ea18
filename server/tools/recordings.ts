import Type from 'typebox';
import { Count, MaybeCount, MaybeString, MaybeValue, Strict } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { claimOf } from '../flows/claims.ts';
import { checkName, linkFlow } from '../flows/flow-files.ts';
import { parseFlow } from '../flows/parse-flow.ts';
import { findRecording, proposeClaims } from '../flows/recordings.ts';
import { draftFlow } from '../flows/save.ts';
import { nameSecrets } from '../flows/secrets.ts';
import { some } from '../lists.ts';
import { takeFirst } from './budget.ts';
import { placeFields, ReplayResult, resultOf, withSuite } from './suites.ts';
import { defineTool, type Context } from './tool.ts';

const Action = Type.Enum(['start', 'stop']);

function requireRecording({ services: { log }, sessionId }: Context, name: string | undefined) {
  const range = findRecording(log, name, sessionId);
  if (!range)
    throw new UserError(
      'There is no such recording. Start one with reticle_record, or use reticle_flow_save with since.',
    );
  return range;
}

export const record = defineTool({
  name: 'record',
  description: 'Mark the start or the end of a journey. The end gives its steps, and claims that would prove them.',
  effect: 'write',
  input: Strict({ action: Action, recordingName: MaybeString }),
  output: Type.Object({
    recordingName: Type.String(),
    since: Count,
    steps: MaybeValue,
    proposed: MaybeValue,
    omitted: MaybeCount,
  }),
  async handler({ action, recordingName: name }, context) {
    const { services } = context;
    const { log } = services;
    if (action === 'start') {
      const flow = checkName(name ?? 'recording');
      const { seq } = log.record((await context.session()).id, { type: 'recording.started', data: { flow } });
      return { recordingName: flow, since: seq };
    }
    const range = requireRecording(context, name);
    const start = log.at(range.since);
    const recordingName = start?.type === 'recording.started' ? start.data.flow : '';
    if (range.until === undefined)
      log.record(range.session, { type: 'recording.stopped', data: { flow: recordingName } });
    const { entries } = draftFlow(services, range);
    const claims = proposeClaims(log, range);
    const proposed = entries.flatMap(({ step, actionId }, index) =>
      actionId && claims.get(actionId)?.length && !claimOf(step) ? [{ step: index, claims: claims.get(actionId) }] : [],
    );
    const { taken, omitted } = takeFirst(entries.map(({ step }) => ({ ...step, locators: undefined })));
    return { recordingName, since: range.since, steps: taken, omitted, proposed: some(takeFirst(proposed, 20).taken) };
  },
});

export const replay = defineTool({
  name: 'replay',
  description: 'Replay a recording in a fresh tab, without saving it.',
  effect: 'write',
  input: Strict({ action: Type.Optional(Action), recordingName: MaybeString, ...placeFields }),
  output: Type.Object({
    ...ReplayResult.properties,
    steps: Type.Array(Type.Object({ step: Count, ok: Type.Boolean() })),
  }),
  async handler({ action, recordingName: name, ...place }, context) {
    const { services } = context;
    if (action === 'stop') throw new UserError('A replay ends by itself, before its call returns.');
    const draft = draftFlow(services, requireRecording(context, name)).flow;
    const flow = parseFlow(JSON.stringify(nameSecrets(services, '', draft).flow), 'The recording');
    const saved = linkFlow(services.root, name ?? 'recording', flow);
    const run = await withSuite(context, [saved], place, (suite) => suite.again(saved, { purpose: 'recording' }));
    const failedAt = run.failure ? (run.failure.step ?? -1) : Infinity;
    return {
      ...resultOf(run),
      steps: flow.steps.slice(0, failedAt + 1).map((_, step) => ({ step, ok: step < failedAt })),
    };
  },
});
