// Stops the app's time. Its timers move onto a fake clock, and the SDK's own, which are native, run on.
import type { Clock } from '@sinonjs/fake-timers';
import type { CommandArgs, CommandResult } from '../../schema/commands.ts';
import { importAsset } from '../assets.ts';
import { holdTimers, type Holder } from '../cause/held-timers.ts';
import { loadExtras } from '../extras/load.ts';
import { native } from '../native.ts';
import { Patches } from '../patch.ts';
import { Refusal } from '../refusal.ts';
import { carry } from '../transport/handoff.ts';

interface Frozen {
  now(): number;
  clock: Promise<Clock>;
  patches: Patches;
}

let frozen: Frozen | undefined;

export const isFrozen = (): boolean => frozen !== undefined;

function freeze(at: number): Frozen {
  const patches = new Patches();
  const clock = importAsset<typeof import('./library.ts')>('clock.js').then(({ createClock }) => createClock(at));
  let loaded: Clock | undefined;
  const now = () => loaded?.now ?? at;
  const waiting: ((clock: Clock) => void)[] = [];
  const withClock = (use: (clock: Clock) => void) => (loaded ? use(loaded) : waiting.push(use));
  clock.then((ready) => {
    loaded = ready;
    for (const use of waiting.splice(0)) use(ready);
  }, thaw);

  const holder: Holder = (run, ms) => {
    const dueAt = now() + ms;
    let id: ReturnType<Clock['setTimeout']> | undefined;
    withClock((ready) => (id = ready.setTimeout(run, ms)));
    return () => {
      withClock((ready) => ready.clearTimeout(id));
      return dueAt - now();
    };
  };
  patches.onStop(holdTimers(holder));

  const uptimeAt = native.now();
  patches.method(Date, 'now', now);
  patches.construct(globalThis, 'Date', (make, args) => make(args.length > 0 ? args : [now()]));
  patches.method(performance, 'now', () => uptimeAt + now() - at);
  return { now, clock, patches };
}

function thaw(): void {
  frozen?.patches.stop();
  frozen = undefined;
}

/** Keeps the clock frozen from one document to the next, and returns the command that changes it. */
export function controlClock(patches: Patches) {
  const carried = carry('clock', () => frozen?.now());
  if (carried !== undefined) frozen = freeze(carried);
  patches.onStop(thaw);

  return async ({ freeze: stops, advanceMs, reset }: CommandArgs<'clock'>): Promise<CommandResult<'clock'>> => {
    if (reset || stops === false) thaw();
    if (!stops && advanceMs === undefined) return { frozen: isFrozen(), now: Date.now() };
    const { clock: loading, now } = (frozen ??= freeze(native.dateNow()));
    const clock = await loading.catch((error: unknown) => {
      const message =
        "The page could not load the fake clock, clock.js. Its content policy must allow the SDK's origin.";
      throw new Refusal('unsupported', message, String(error));
    });
    const jumpedMs = advanceMs === undefined ? 0 : await (await loadExtras()).advance(clock, advanceMs);
    return { frozen: true, now: now(), jumpedMs: jumpedMs || undefined };
  };
}
