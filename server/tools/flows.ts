import { existsSync, rmSync } from 'node:fs';
import Type from 'typebox';
import { Flow } from '../../schema/flows.ts';
import { MaybeCount, MaybeString, MaybeValue, Strict } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { gradeOf } from '../flows/claims.ts';
import { flowNames, flowPath, loadFlow, loadFlows } from '../flows/flow-files.ts';
import { findRecording } from '../flows/recordings.ts';
import { saveFlow, SaveResult } from '../flows/save.ts';
import type { SliceRange } from '../flows/slice.ts';
import { some } from '../lists.ts';
import { PROJECT } from '../store/event-log.ts';
import { trimmedThrough } from '../store/retention.ts';
import { takeFirst } from './budget.ts';
import { defineTool, type Context } from './tool.ts';

/** With no `since`, the recording of the flow's name, else the latest one that is unsaved, else the whole session. */
async function rangeOf(
  { services: { log }, sessionId, session }: Context,
  name: string,
  since: number | undefined,
): Promise<SliceRange> {
  if (since !== undefined) {
    // An action's `since` lies just before it, so it names its session even when the tab has closed.
    const next = log.at(since + 1);
    return { since, session: sessionId ?? (next?.type === 'action.started' ? next.session : (await session()).id) };
  }
  const savedAt = log.latest(PROJECT, 'flow.saved', 50).find(({ data }) => !data.imported)?.seq ?? 0;
  const latest = findRecording(log, undefined, sessionId);
  const recording = findRecording(log, name, sessionId) ?? (latest && latest.since > savedAt ? latest : undefined);
  return recording ?? { since: trimmedThrough(log), session: sessionId ?? (await session()).id };
}

export const saveFields = {
  since: MaybeCount,
  covers: Type.Optional(
    Type.Array(Type.String(), { description: 'Globs of files that the page does not load, such as its backend.' }),
  ),
  from: Type.Optional(Type.String({ description: 'A flow whose cookies and storage this one starts with.' })),
  unique: Type.Optional(Type.Array(Type.String(), { description: 'Typed texts that must differ on each run.' })),
  intent: MaybeString,
};

export const flowSave = defineTool({
  name: 'flow_save',
  description: 'Save every action and claim after since as a flow. No recording is needed.',
  effect: 'write',
  input: Strict({ flowName: Type.String(), ...saveFields }),
  output: SaveResult,
  handler: async ({ flowName: name, since, ...options }, context) =>
    saveFlow(context.services, { ...options, name, ...(await rangeOf(context, name, since)) }),
});

export const flow = defineTool({
  name: 'flow',
  description: 'List the saved flows, load one, or delete one.',
  effect: 'write',
  input: Strict({ action: Type.Enum(['list', 'load', 'delete']), flowName: MaybeString }),
  output: Type.Object({
    ...Type.Partial(Flow).properties,
    flows: MaybeValue,
    broken: MaybeValue,
    omitted: MaybeCount,
    deleted: MaybeString,
    next: MaybeString,
  }),
  handler({ action, flowName: name }, { services: { root, log } }) {
    if (action === 'list') {
      const { flows, broken } = loadFlows(root);
      const rows = flows.map((saved) => ({
        name: saved.name,
        steps: saved.flow.steps.length,
        grade: gradeOf(saved.flow),
      }));
      const { taken, omitted } = takeFirst(rows);
      return {
        flows: taken,
        omitted,
        broken: some(broken),
        next: rows.length === 0 ? 'Prove a journey, then call reticle_flow_save.' : undefined,
      };
    }
    if (name === undefined) throw new UserError(`To ${action} a flow, send flowName.`);
    if (action === 'load') {
      const { steps, ...rest } = loadFlow(root, name).flow;
      const { taken, omitted } = takeFirst(steps);
      return { ...rest, steps: taken, omitted };
    }
    if (!existsSync(flowPath(root, name))) throw new UserError('There is no such flow.', { flows: flowNames(root) });
    const children = loadFlows(root).flows.filter((saved) => saved.flow.from === name);
    if (children.length > 0)
      throw new UserError('Other flows start from this one.', { flows: children.map((saved) => saved.name) });
    rmSync(flowPath(root, name));
    log.record(PROJECT, { type: 'flow.deleted', data: { flow: name } });
    return {
      deleted: name,
      next: 'If it is committed, the gate refuses its deletion unless it is named with --accept.',
    };
  },
});
