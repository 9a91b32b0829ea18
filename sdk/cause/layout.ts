// The browser reports layout a frame after its cause, and does not say what that was: the latest change to the page is taken.
import { native } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { currentCause, delayed, enter, isWork, spent, unknownCause, type Cause } from './cause.ts';
import { afterFrames, finishTask, holdForFrames, MOST_UNDRAWN_MS, startTask, type Task } from './work.ts';

const RECENT_MS = 250;

let latest = unknownCause;
let latestAt = -Infinity;
let undrawn: Task | undefined;

/** A starved machine may take longer than `RECENT_MS` to draw, so a change's age counts from the second frame after it. */
function awaitDrawing(): void {
  if (undrawn || document.hidden) return;
  const task = (undrawn = startTask({ cause: spent(unknownCause), what: 'drawing' }));
  afterFrames(() => {
    finishTask(task);
    [undrawn, latestAt] = [undefined, native.now()];
  });
  native.setTimeout(() => finishTask(task), MOST_UNDRAWN_MS);
}

const isRecent = () => native.now() - latestAt < RECENT_MS || (undrawn !== undefined && !document.hidden);

export function noteLayoutChange(): void {
  const cause = currentCause();
  const now = native.now();
  if (!isWork(cause) && isWork(latest) && isRecent()) return;
  [latest, latestAt] = [cause, now];
  if (isWork(cause)) awaitDrawing();
}

export function layoutCause(): Cause {
  const ageMs = native.now() - latestAt;
  return isRecent() ? { ...delayed(latest, Math.min(Math.max(ageMs, 16), RECENT_MS)), borrowed: 'task' } : unknownCause;
}

export function trackLayout(realm: Realm, patches: Patches): void {
  patches.listen(
    realm,
    'scroll scrollend toggle close selectionchange',
    (event) => event.isTrusted && enter(layoutCause()),
  );

  const entering = <T>(make: (args?: unknown[]) => T, [callback, ...rest]: unknown[]): T => {
    if (typeof callback !== 'function') return make();
    const wrapped = function (this: unknown, ...args: unknown[]): unknown {
      enter(layoutCause());
      return Reflect.apply(callback, this, args);
    };
    return make([wrapped, ...rest]);
  };
  patches.construct(realm, 'IntersectionObserver', entering);
  patches.construct(realm, 'ResizeObserver', entering);
  // A new target is always reported once, and lazy components load on that report.
  patches.method(realm.IntersectionObserver.prototype, 'observe', (call) => {
    call();
    if (isWork(currentCause())) holdForFrames();
  });
}
