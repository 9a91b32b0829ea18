import type { Clock } from '@sinonjs/fake-timers';
import type { CommandArgs, CommandResult } from '../../schema/commands.ts';
import { liveTasks } from '../cause/work.ts';
import { native, pause } from '../native.ts';
import { Refusal } from '../refusal.ts';
import { frozenClock, isFrozen, thaw } from './clock.ts';

const MOST_FIRED = 5000;
const MOST_REQUEST_WAIT_MS = 3000;
/** A framework takes this many tasks to render and to run the effects that set the next timer. */
const RENDER_TASKS = 4;

/**
 * Fires the timers one by one, and lets what each starts finish first, as it would have had the time to.
 * Past the limit it jumps, as a machine that wakes from sleep does, and returns the time that it jumped over.
 */
async function advance(clock: Clock, ms: number): Promise<number> {
  const earlier = new Set(liveTasks());
  const waitUntil = native.now() + MOST_REQUEST_WAIT_MS;
  const isRequesting = () =>
    native.now() < waitUntil && [...liveTasks()].some((task) => task.request && !earlier.has(task));
  async function step(fire: () => void): Promise<void> {
    try {
      fire();
    } catch (error) {
      reportError(error);
    }
    for (let task = 0; task < RENDER_TASKS; task++) {
      await pause();
      while (isRequesting()) await pause(2);
    }
  }

  const goal = clock.now + ms;
  // With a timer at the goal, `next` never goes past it.
  clock.setTimeout(() => {}, ms);
  for (let fired = 0; fired < MOST_FIRED && clock.now < goal; fired++) await step(() => clock.next());
  const jumpedMs = goal - clock.now;
  await step(() => clock.jump(jumpedMs));
  return jumpedMs;
}

export async function changeClock({ freeze, advanceMs, reset }: CommandArgs<'clock'>): Promise<CommandResult<'clock'>> {
  if (reset || freeze === false) thaw();
  if (!freeze && advanceMs === undefined) return { frozen: isFrozen(), now: Date.now() };
  const { clock: loading, now } = frozenClock();
  const clock = await loading.catch((error: unknown) => {
    const message = "The page could not load the fake clock, clock.js. Its content policy must allow the SDK's origin.";
    throw new Refusal('unsupported', message, String(error));
  });
  const jumpedMs = advanceMs === undefined ? 0 : await advance(clock, advanceMs);
  return { frozen: true, now: now(), jumpedMs: jumpedMs || undefined };
}
