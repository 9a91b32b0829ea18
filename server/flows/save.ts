import { existsSync } from 'node:fs';
import Type, { type Static } from 'typebox';
import { SECRET_PREFIX } from '../../schema/constants.ts';
import { FlowGrade, type Flow, type FlowStep } from '../../schema/flows.ts';
import type { Predicate } from '../../schema/predicates.ts';
import { Count, MaybeString, MaybeStrings } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Services } from '../daemon/services.ts';
import { weakeningsOf } from '../gate/weakening.ts';
import { WorkTree } from '../gate/work-tree.ts';
import { some } from '../lists.ts';
import { PROJECT } from '../store/event-log.ts';
import { trimmedThrough } from '../store/retention.ts';
import { callsIn } from './calls.ts';
import { both, claimOf, claimsOf, gradeOf, withClaim } from './claims.ts';
import { checkCovers } from './covering.ts';
import { flowPath, loadFlows, shownPath, writeFlow, type SavedFlow } from './flow-files.ts';
import { findMadeUp, findReusedNames, freeMadeUp, makeUnique, markDynamic, typedBy } from './repeatable.ts';
import { nameSecrets } from './secrets.ts';
import { sliceOf, type SliceRange } from './slice.ts';
import { isRef } from './targets.ts';
import { mapStrings, secretNamesIn } from './variables.ts';

export interface SaveOptions extends SliceRange, Pick<Flow, 'covers' | 'from' | 'intent'> {
  name: string;
  /** Texts that the flow types and that must differ on each run. */
  unique?: string[];
  /** Claims for actions that were performed with none, by the action's id. */
  proposed?: Map<string | undefined, Predicate[]>;
}

export const SaveResult = Type.Object({
  path: Type.String(),
  steps: Count,
  assertions: Type.Object({ grade: FlowGrade, count: Count }),
  /** The variables that a replay needs. */
  secrets: MaybeStrings,
  unique: MaybeStrings,
  /** Steps whose claim was not `yes` when it was made. */
  unproved: Type.Optional(Type.Array(Count)),
  /** What the flow that it replaces had, and it has not. */
  weakened: MaybeStrings,
  next: MaybeString,
});
export type SaveResult = Static<typeof SaveResult>;

export function summaryOf({ name, flow }: SavedFlow): SaveResult {
  const grade = gradeOf(flow);
  return {
    path: shownPath(name),
    steps: flow.steps.length,
    assertions: { grade, count: claimsOf(flow).length },
    secrets: some(secretNamesIn(flow).map((secret) => SECRET_PREFIX + secret)),
    next:
      grade === 'asserted'
        ? undefined
        : 'It can pass while the app is broken. Add a net, state or signal claim with reticle_annotate.',
  };
}

/** Writes a flow's file, with names for its secrets, and logs it. */
export function storeFlow(services: Services, name: string, given: Flow): SavedFlow {
  const { flow, marks } = nameSecrets(services, name, given);
  const saved = writeFlow(services.root, name, flow);
  const data = { flow: name, flowHash: saved.hash, definition: saved.flow, secretMarks: some(marks) };
  services.log.record(PROJECT, { type: 'flow.saved', data });
  return saved;
}

function checkForRefs(steps: FlowStep[]): void {
  for (const [index, step] of steps.entries()) {
    mapStrings(step, (text, key) => {
      if (key === 'scope' && isRef(text))
        throw new UserError(
          `Step ${index} has a ref as its scope, which no replay can find. Make the claim again with a CSS selector.`,
        );
    });
  }
}

/** The flow that a range of the log makes, before its secrets are named. */
export function draftFlow(
  { log, config }: Services,
  range: SliceRange,
  { unique = [], proposed }: Partial<SaveOptions> = {},
) {
  if (range.since < trimmedThrough(log))
    throw new UserError('The log has been trimmed past since. Perform the steps again.');
  const { start, intent, entries, dynamic } = sliceOf(log, range);
  const calls = callsIn(log, range);
  const madeUp = findMadeUp(entries, calls);
  const sliced = entries.map(({ step, actionId }) => {
    const [first, ...more] = (actionId && !claimOf(step) && proposed?.get(actionId)) || [];
    return first ? withClaim(step, more.reduce(both, first)) : step;
  });
  checkForRefs(sliced);
  const untyped = unique.filter((text) => !sliced.some((step) => typedBy(step) === text));
  if (untyped.length > 0)
    throw new UserError('Each of unique must be the whole text that a step fills or types.', { untyped });
  const made = [...new Set([...unique, ...(config.reset ? [] : findReusedNames(sliced, calls, madeUp))])];
  const steps = dynamic.reduce(markDynamic, made.reduce(makeUnique, freeMadeUp(sliced, madeUp)));
  return { flow: { intent, start, steps }, entries, made };
}

export async function saveFlow(services: Services, options: SaveOptions): Promise<SaveResult> {
  const { root } = services;
  const { name, session, since, until } = options;
  const [old] = existsSync(flowPath(root, name)) ? loadFlows(root, [name]).flows : [];
  const { covers = old?.flow.covers, from = old?.flow.from } = options;
  if (options.covers) checkCovers(await WorkTree.read(root), options.covers);

  const { flow, entries, made } = draftFlow(services, { session, since, until }, options);
  const intent = options.intent ?? flow.intent ?? old?.flow.intent;
  const saved = storeFlow(services, name, { ...flow, intent, from, covers: covers && some(covers) });
  const summary = summaryOf(saved);
  const unproved = some(entries.flatMap(({ verdict }, index) => (verdict?.isProved === false ? [index] : [])));
  return {
    ...summary,
    unique: some(made),
    unproved,
    weakened: old && some(weakeningsOf(old.flow, saved.flow)),
    next: unproved
      ? 'A replay fails until the claims at unproved hold. Fix the app, or save from a later since.'
      : summary.next,
  };
}
