// A fault that comes after its step was judged still fails the run.
import type { Verdict } from '../../schema/verdicts.ts';
import { locateFailure } from '../bridge/source-locator.ts';
import { findFaults } from '../verdicts/faults.ts';
import { gather, ruleOnFault, toVerdict } from '../verdicts/judge.ts';
import { assertClaim, type Driver } from '../verdicts/steps.ts';
import { LATE_WORK_MS } from './claims.ts';

interface LateFault {
  verdict: Verdict;
  /** The id of the action that it is held against. */
  action: string | undefined;
}

async function awaitLateWork(driver: Driver, actions: string[]): Promise<void> {
  const { session, services } = driver;
  if (session.kind === 'terminal') return;
  const { waited } = await session.send('awaitLateWork', { actions, withinMs: LATE_WORK_MS });
  if (waited)
    await assertClaim(driver, { kind: 'settled' }, { mode: 'wait', since: services.log.head, patient: false });
}

/** One that an action caused and no claim of the run names. An action with no claim has no verdict to retract. */
async function ownFault({ services, session }: Driver, since: number, actions: string[]) {
  const { log, config, root } = services;
  const question = { mode: 'act', window: '', since, actions, patient: false, ignore: config.ignore } as const;
  const evidence = gather(question, log.read({ session: session.id, since }));
  const fault = findFaults(evidence).find(({ origin }) => evidence.attributionOf(origin) === 'caused');
  if (!fault) return undefined;
  const action = evidence.actions.find(({ data }) => data.id === fault.origin.cause)?.data;
  // Its retry has not been answered, so the run shows neither that the write was lost nor that it was not.
  const ruling = ruleOnFault(fault, fault.mayHeal ? 'unknown' : 'no', fault.mayHeal ? 'pending' : fault.reason);
  const failure = fault.failedAt ? {} : await locateFailure(root, session, fault.stack);
  const verdict = { ...toVerdict(ruling, evidence), ...failure, source: action?.locators?.source };
  return { verdict, action: action?.id };
}

/** A fault of unknown origin lowers the verdict before it to `unknown`. */
function retraction({ services: { log }, session }: Driver, since: number): LateFault | undefined {
  const [retracted] = log.read({ session: session.id, since, types: ['verdict.retracted'] });
  const reached = retracted && log.at(retracted.data.of);
  const action = reached?.type === 'verdict.reached' ? reached.data.actions.at(-1) : undefined;
  return retracted && { verdict: retracted.data.verdict, action };
}

export async function findLateFault(driver: Driver, since: number, actions: string[]): Promise<LateFault | undefined> {
  const hasActed = actions.length > 0;
  if (hasActed) await awaitLateWork(driver, actions);
  await driver.services.retractions.review();
  return (hasActed ? await ownFault(driver, since, actions) : undefined) ?? retraction(driver, since);
}
