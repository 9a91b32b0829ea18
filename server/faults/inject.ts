// Replays a flow once for each write that it makes, with that write answered by a 500.
import Type, { type Static } from 'typebox';
import { cut } from '../../schema/matching.ts';
import { Count, MaybeCount, MaybeString, Strings } from '../../schema/shapes.ts';
import type { Services } from '../daemon/services.ts';
import type { SavedFlow } from '../flows/flow-files.ts';
import type { Suite } from '../flows/suite.ts';
import { some } from '../lists.ts';
import { takeFirst } from '../tools/budget.ts';
import { judgeRows } from '../verdicts/judge.ts';
import { isRetryOf } from '../verdicts/requests.ts';
import { compareChanges, type Change } from './appearance.ts';
import { Witness } from './witness.ts';
import { isInjected, writesOf, type Write } from './writes.ts';

const MOST_WRITES = 30;
const UNSEEN_KINDS = ['net', 'socket', 'console', 'settled'];

const FaultFinding = Type.Object({
  flow: Type.String(),
  step: MaybeCount,
  request: MaybeString,
  because: Type.String(),
  /** What the page gained in spite of the failure. */
  shows: Type.Optional(Strings),
  source: MaybeString,
  failedAt: MaybeString,
  calledFrom: MaybeString,
});
type FaultFinding = Static<typeof FaultFinding>;

export const FaultReport = Type.Object({
  /** The writes that were made to fail and that the app owned up to. */
  handled: Count,
  swallowed: Type.Array(FaultFinding),
  unchecked: Type.Optional(Type.Array(FaultFinding)),
  omitted: MaybeCount,
});
export type FaultReport = Static<typeof FaultReport>;

export type FaultOutcome = { is: 'handled' } | { is: 'swallowed' | 'unchecked'; finding: FaultFinding };

interface Planned extends Write {
  step: number;
  worked: Change;
}

/** Whether the flow's next claim about the page, its state or its signals came true all the same. */
function claimStillHolds({ log }: Services, session: string, since: number): boolean {
  const reached = [...log.read({ session, since, types: ['verdict.reached'] })].find(({ data }) => data.question.claim);
  if (!reached) return false;
  const { question, until } = reached.data;
  const { parts } = judgeRows(question, log.read({ session, since: question.since, until }));
  const seen = parts.filter(({ part }) => !UNSEEN_KINDS.includes(part.kind));
  return seen.some(({ changed }) => changed) && seen.every(({ truth, isNegated }) => truth === !isNegated);
}

async function tryFault(services: Services, suite: Suite, saved: SavedFlow, planned: Planned): Promise<FaultOutcome> {
  const { step, request, mock, worked } = planned;
  const place = { flow: saved.name, step, request };
  const unchecked = (because: string): FaultOutcome => ({ is: 'unchecked', finding: { ...place, because } });
  if (!mock) return unchecked('A form that navigates cannot be mocked.');
  const witness = new Witness(services, { step, mock });
  await suite.again(saved, witness.trial);
  const [seen, session] = [witness.during(step), witness.session];
  const exchanges = [...(seen?.evidence.exchanges.values() ?? [])];
  const failed = exchanges.find(isInjected);
  if (!seen || !session || !failed) return unchecked('The replay did not get to send this write again.');
  if (exchanges.some((later) => later.end?.ok && isRetryOf(failed, later))) return { is: 'handled' };

  const { complains, isAlike } = compareChanges(worked, seen.change);
  const hasAlerted = seen.evidence.all('dialog.opened').some(({ data }) => data.kind === 'alert');
  const looksDone = isAlike || claimStillHolds(services, session.id, seen.since);
  if (complains || hasAlerted || !looksDone) return { is: 'handled' };
  const shows = seen.change.added.slice(0, 3).map((line) => cut(line, 120));
  const finding = {
    ...place,
    because: 'The write was answered with a 500, and the app shows what it shows on success.',
    shows: some(shows),
    source: seen.evidence.actions.at(-1)?.data.locators?.source,
    ...witness.failure,
  };
  return { is: 'swallowed', finding };
}

export async function injectFaults(
  services: Services,
  suite: Suite,
  saved: SavedFlow,
  onTried: (message: string) => void,
): Promise<FaultOutcome[]> {
  const unchecked = (because: string): FaultOutcome => ({ is: 'unchecked', finding: { flow: saved.name, because } });
  if (saved.flow.start.command !== undefined) return [unchecked("A program's requests cannot be mocked.")];
  const witness = new Witness(services);
  if ((await suite.again(saved, witness.trial)).outcome !== 'passed')
    return [unchecked('The flow did not pass a second time. Set "reset" in .reticle.json.')];

  const steps = witness.steps.flatMap((step) => {
    const seen = witness.during(step);
    return seen ? [{ step, worked: seen.change, exchanges: [...seen.evidence.exchanges.values()] }] : [];
  });
  const routine = steps.flatMap(({ exchanges }) => exchanges.filter(({ start }) => start.background));
  const planned = steps.flatMap(({ exchanges, ...at }) =>
    writesOf(exchanges, routine, services.config.ignore).map((write) => ({ ...write, ...at })),
  );
  const outcomes: FaultOutcome[] = [];
  for (const write of planned.slice(0, MOST_WRITES)) {
    outcomes.push(await tryFault(services, suite, saved, write));
    onTried(`fault ${saved.name}, step ${write.step}: ${outcomes.at(-1)?.is}`);
  }
  if (planned.length > MOST_WRITES) outcomes.push(unchecked(`Only the first ${MOST_WRITES} writes were tried.`));
  return outcomes;
}

export function reportOf(outcomes: FaultOutcome[]): FaultReport {
  const those = (is: FaultOutcome['is']) =>
    outcomes.flatMap((it) => (it.is === is && 'finding' in it ? it.finding : []));
  const [swallowed, unchecked] = [takeFirst(those('swallowed')), takeFirst(those('unchecked'), 10)];
  return {
    handled: outcomes.filter(({ is }) => is === 'handled').length,
    swallowed: swallowed.taken,
    unchecked: some(unchecked.taken),
    omitted: (swallowed.omitted ?? 0) + (unchecked.omitted ?? 0) || undefined,
  };
}
