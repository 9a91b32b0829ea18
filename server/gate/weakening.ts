// Edits that would let a flow pass on code that it used to refuse.
import { stringify } from 'safe-stable-stringify';
import type { Flow, FlowStep } from '../../schema/flows.ts';
import { claimOf, conjunctsOf } from '../flows/claims.ts';
import { without } from '../lists.ts';
import { isExclusion } from './globs.ts';

/** An `assert` needs no change to hold, so moving a claim there from `until` alters it. So does another window. */
function demandsIn(step: FlowStep): string[] {
  const claim = claimOf(step);
  const how = 'assert' in step ? `assert (over ${step.over ?? 1})` : 'until';
  return claim ? conjunctsOf(claim).map((part) => `${how} ${stringify(part)}`) : [];
}

const mocksIn = (step: FlowStep): string[] => ('mocks' in step ? step.mocks.map((mock) => stringify(mock)) : []);

/** What a flow demands while this mock is not in force. */
function demandsWithout(mock: string, { steps }: Flow): string[] {
  let isMocked = false;
  return steps.flatMap((step) => {
    if ('mocks' in step) isMocked = mocksIn(step).includes(mock);
    return isMocked ? [] : demandsIn(step);
  });
}

/** A URL part that contains an old one excuses nothing new. */
export const newExcuses = (before: string[], after: string[]): string[] =>
  after.filter((part) => !before.some((old) => part.includes(old))).map((part) => `failures are ignored for ${part}`);

export function weakeningsOf(before: Flow, after: Flow): string[] {
  const lost = without(before.steps.flatMap(demandsIn), after.steps.flatMap(demandsIn));
  const oldMocks = before.steps.flatMap(mocksIn);
  const spread = [...new Set(oldMocks)].filter(
    (mock) => without(demandsWithout(mock, before), [...demandsWithout(mock, after), ...lost]).length > 0,
  );
  const [oldCovers, covers] = [before.covers ?? [], after.covers ?? []];
  const newExclusions = oldCovers.length > 0 ? without(covers, oldCovers).filter(isExclusion) : [];
  return [
    ...lost.map((claim) => `a claim is removed or altered: ${claim}`),
    ...without(after.steps.flatMap(mocksIn), oldMocks).map((mock) => `a mock is added or altered: ${mock}`),
    ...spread.map((mock) => `a mock is in force for more of its claims: ${mock}`),
    ...without(oldCovers, covers)
      .filter((glob) => !isExclusion(glob))
      .map((glob) => `it no longer covers ${glob}`),
    ...newExclusions.map((glob) => `it no longer covers ${glob.slice(1)}`),
  ];
}
