import type { Flow, FlowGrade, FlowStep, GroupClaim } from '../../schema/flows.ts';
import type { Predicate } from '../../schema/predicates.ts';
import { partsOf } from '../verdicts/parse-claim.ts';

/** How far ahead the timers that the actions have set are waited for. */
export const LATE_WORK_MS = 3000;

const PRESENCE = new Set(['text', 'element', 'animation']);

export const claimOf = (step: FlowStep): Predicate | undefined =>
  'assert' in step ? step.assert : 'until' in step ? step.until : undefined;

/** An action or a condition: what a claim's `over` counts. */
export const isDeed = (step: FlowStep): boolean => 'action' in step || claimOf(step) === undefined;

/** A claim that stands after the actions that it is judged over. */
export const isGroupClaim = (step: FlowStep): step is GroupClaim => 'until' in step && !('action' in step);

/** By the index of its first action, the index of each claim over several. */
export const groupsOf = (steps: FlowStep[]): Map<number, number> =>
  new Map(steps.flatMap((step, index) => (isGroupClaim(step) ? [[index - step.over, index]] : [])));

export const withClaim = (step: FlowStep, claim: Predicate): FlowStep =>
  'assert' in step ? { ...step, assert: claim } : { ...step, until: claim };

export const claimsOf = ({ steps }: Pick<Flow, 'steps'>): Predicate[] => steps.flatMap((step) => claimOf(step) ?? []);

/** The parts of a claim that must each hold. */
export const conjunctsOf = (claim: Predicate): Predicate[] =>
  claim.kind === 'allOf' ? claim.predicates.flatMap(conjunctsOf) : [claim];

export const both = (claim: Predicate | undefined, more: Predicate): Predicate =>
  claim ? { kind: 'allOf', predicates: [...conjunctsOf(claim), more] } : more;

export function gradeOf(flow: Pick<Flow, 'steps'>): FlowGrade {
  // A page that does nothing at all is settled and logs no error.
  const parts = claimsOf(flow)
    .flatMap(partsOf)
    .filter((part) => part.kind !== 'settled' && !(part.kind === 'console' && part.absent));
  if (parts.length === 0) return 'assertion-free';
  return parts.every(({ kind }) => PRESENCE.has(kind)) ? 'presence-only' : 'asserted';
}
