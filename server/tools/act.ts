import Type, { type Static } from 'typebox';
import { Action, actionFields, ActionName } from '../../schema/actions.ts';
import { DEFAULT_TIMEOUT_MS, LIMITS } from '../../schema/constants.ts';
import { ElementInfo } from '../../schema/elements.ts';
import { Count, MaybeBoolean, MaybeCount, MaybeString, MaybeValue, Strict } from '../../schema/shapes.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { Verdict } from '../../schema/verdicts.ts';
import { parseClaim } from '../verdicts/parse-claim.ts';
import { perform, performAndJudge, performAndSettle, type Driver, type Step } from '../verdicts/steps.ts';
import { Claim, defineTool, MaybeTimeout, type Context } from './tool.ts';

const STEP_COUNT = { minItems: 1, maxItems: LIMITS.steps };
const ClaimedStep = Strict({ ...actionFields, until: Type.Optional(Claim) });

/** For a tool that loads a page anew. */
export const loadingDriverOf = async (
  { services, session, signal }: Context,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Promise<Driver> => ({
  services,
  session: await session(),
  timeoutMs,
  signal,
});

export async function driverOf(context: Context, timeoutMs?: number): Promise<Driver> {
  const driver = await loadingDriverOf(context, timeoutMs);
  await context.services.stalePages.refuseIfStale(driver.session);
  return driver;
}

export const maybeClaim = (given: unknown) => (given === undefined ? undefined : parseClaim(given));

const toStep = ({ until, ...action }: Static<typeof ClaimedStep>): Step => ({ ...action, until: maybeClaim(until) });

export const act = defineTool({
  name: 'act',
  description: 'Perform one action and return at once. It proves nothing: prefer act_and_wait.',
  effect: 'act',
  input: Action,
  output: Type.Object({
    since: Count,
    touched: Type.Optional(ElementInfo),
    occluded: MaybeBoolean,
    blocked: MaybeString,
  }),
  async handler(step, context) {
    const { since, touched, blocked } = await perform(await driverOf(context), step);
    return { since, touched, occluded: blocked === 'covered' || undefined, blocked };
  },
});

export const actSequence = defineTool({
  name: 'act_sequence',
  description: 'Perform several actions, letting the page settle between them. It proves nothing.',
  effect: 'act',
  input: Strict({ steps: Type.Array(Action, STEP_COUNT) }),
  output: Type.Object({
    since: Count,
    completed: Count,
    stalled_at: MaybeCount,
    because: MaybeString,
    details: MaybeValue,
  }),
  async handler({ steps }, context) {
    const driver = await driverOf(context);
    let since: number | undefined;
    for (const [index, step] of steps.entries()) {
      const stalled = (because: string, details?: unknown) => ({
        since: since ?? driver.services.log.head,
        completed: index,
        stalled_at: index,
        because,
        details,
      });
      try {
        const done = await (index < steps.length - 1 ? performAndSettle : perform)(driver, step);
        since ??= done.since;
        if (done.blocked) return stalled('A user could not reach the target.', { blocked: done.blocked });
      } catch (error) {
        if (error instanceof UserError) return stalled(messageOf(error), error.details);
        throw error;
      }
    }
    return { since: since ?? 0, completed: steps.length };
  },
});

export const actAndWait = defineTool({
  name: 'act_and_wait',
  description: 'Act, wait for what the action causes, and judge the claim in until.',
  effect: 'act',
  input: Strict({
    ...ClaimedStep.properties,
    action: Type.Optional(ActionName),
    steps: Type.Optional(Type.Array(ClaimedStep, STEP_COUNT)),
    timeout_ms: MaybeTimeout,
  }),
  output: Type.Object({ ...Verdict.properties, stalled_at: MaybeCount }),
  async handler({ steps, action, until, timeout_ms, ...single }, context) {
    if ((steps === undefined) === (action === undefined))
      throw new UserError('Send either action with ref or target, or steps.');
    const [claim, journey] = [maybeClaim(until), action ? [{ ...single, action }] : (steps ?? []).map(toStep)];
    const { verdict, stalledAt } = await performAndJudge(await driverOf(context, timeout_ms), journey, claim);
    return { ...verdict, stalled_at: stalledAt };
  },
});
