// Whether a page could still change. One that cannot gets its `no`, or its refusal, before the timeout.
import { afterFrames, liveTasks, MOST_UNDRAWN_MS, type Task } from '../cause/work.ts';
import { native } from '../native.ts';
import { isAnimating } from '../observers/animations.ts';
import { isLoadingImage } from '../observers/loads.ts';

/** Layout and images answer a frame or two late, with no task of the app's to show for it. */
const IDLE_AFTER_MS = 80;
/** A true claim is mostly decided by then, and so never pays for the search for animations. */
const LOOK_AFTER_MS = 20;

let activeAt = 0;
/** From when the page was first found with nothing under way, until it has drawn since. */
let rest: { drawnBy: number } | undefined;

/** Forgets that the page was at rest: nobody may have been looking since. */
export const doubtRest = (): void => (rest = undefined);

export function noteActivity(): void {
  activeAt = native.now();
  doubtRest();
}

export const quietMs = (): number => native.now() - activeAt;

/** Whether the app has anything under way that could still change the page within `ms`. */
export function isLive(ms: number, except?: Task): boolean {
  const now = native.now();
  const isDue = (task: Task) => task !== except && (task.dueAt ?? now) <= now + ms;
  if (quietMs() < LOOK_AFTER_MS || [...liveTasks()].some(isDue) || isAnimating() || isLoadingImage()) {
    doubtRest();
    return true;
  }
  // An animation ends by the clock, but the app hears of that only with the next frame, however late that comes.
  if (!rest) {
    const awaited = (rest = { drawnBy: now + MOST_UNDRAWN_MS });
    afterFrames(() => (awaited.drawnBy = 0));
  }
  return quietMs() < IDLE_AFTER_MS || (now < rest.drawnBy && !document.hidden);
}
