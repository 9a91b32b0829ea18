import { DEFAULT_TIMEOUT_MS } from '../../schema/constants.ts';
import type { Predicate } from '../../schema/predicates.ts';
import { openTerminal } from '../terminals/terminals.ts';
import { LiveWindow } from '../verdicts/live-window.ts';
import { adoptEnvironment } from './caller-environment.ts';
import type { Context } from './tool.ts';

/** Starts a program and returns its first screen, with a verdict if there is a claim or the program has failed. */
export async function acquireTerminal(
  context: Context,
  command: string,
  claim: Predicate | undefined,
  timeoutMs = DEFAULT_TIMEOUT_MS,
) {
  const { services, agent, signal } = context;
  const { session, since, close } = await openTerminal(services, command, adoptEnvironment(context), agent);
  try {
    const window = new LiveWindow(services, session, claim);
    await session.send('openWindow', window.spec(timeoutMs));
    const isRecorded = claim !== undefined;
    const { verdict } = await window.decide({ mode: 'assert', since, patient: true, timeoutMs, isRecorded, signal });
    const isJudged = isRecorded || verdict.verified === 'no';
    return { sessionId: session.id, ...(await session.send('snapshot', {})), ...(isJudged ? verdict : { since }) };
  } catch (error) {
    await close();
    throw error;
  }
}
