// Stops the app's time. Its timers move onto a fake clock, and the SDK's own, which are native, run on.
import type { Clock } from '@sinonjs/fake-timers';
import { importAsset } from '../assets.ts';
import { holdTimers, type Holder } from '../cause/held-timers.ts';
import { native } from '../native.ts';
import { Patches } from '../patch.ts';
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

export function thaw(): void {
  frozen?.patches.stop();
  frozen = undefined;
}

/** The frozen clock, which stops now if it was running. */
export const frozenClock = (): Frozen => (frozen ??= freeze(native.dateNow()));

/** Keeps the clock frozen from one document to the next. */
export function carryClock(patches: Patches): void {
  const carried = carry('clock', () => frozen?.now());
  if (carried !== undefined) frozen = freeze(carried);
  patches.onStop(thaw);
}
