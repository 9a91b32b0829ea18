import { native, nextTask } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { currentCause, enter, isWork, spent, type Cause } from './cause.ts';
import { delist, enlist, isTaken } from './held-timers.ts';
import { forgetPolls } from './polls.ts';
import { finishTask, liveTasks, startTask, type Task } from './work.ts';

const FRAME_MS = 16;
/** Browsers clamp nested timers to this, and it keeps a loop of zero delays from being work for ever. */
const LEAST_DELAY_MS = 4;

const LEAST_POLL_MS = 20;

interface Timer extends Task {
  readonly delayMs: number;
  readonly callback: unknown;
}

export const liveTimerDelays = (): number[] => [
  ...new Set([...liveTasks()].flatMap((task) => ('delayMs' in task ? [(task as Timer).delayMs] : []))),
];

/** A poll with jitter is known by its code. Bound functions and a promise's resolvers all read the same. */
function codeOf(callback: unknown): string | undefined {
  const code = Function.prototype.toString.call(callback);
  return code.includes('[native code]') ? undefined : code;
}

function afterTimer(cause: Cause, delayMs: number, callback: unknown): Cause {
  const { clearedTimers } = cause.chain;
  const isRestart = clearedTimers.size > 0 && (clearedTimers.has(delayMs) || clearedTimers.has(codeOf(callback) ?? -1));
  return {
    ...cause,
    delayMs: cause.delayMs + Math.max(delayMs, LEAST_DELAY_MS),
    timed: true,
    timerMs: delayMs >= LEAST_POLL_MS ? delayMs : cause.timerMs,
    inTask: undefined,
    borrowed: isRestart ? 'timer' : cause.borrowed,
  };
}

type Schedule = (call: (args?: unknown[]) => unknown, args: unknown[]) => unknown;

/** Timers of one id space, by id. */
function timerTable(realm: Realm, patches: Patches) {
  const timers = new Map<unknown, Timer>();
  const dropAll = () => {
    for (const id of timers.keys()) drop(id);
  };
  patches.onStop(dropAll);
  if (realm !== globalThis) patches.listen(realm, 'pagehide', dropAll);

  const schedule =
    (what: string, delayOf: (argument: unknown) => number, repeats = false): Schedule =>
    (call, [given, ...rest]) => {
      // A timer also takes code as text, which it runs as the global `eval` does.
      const callback = typeof given === 'string' && what === 'a timer' ? () => realm.eval(given) : given;
      if (typeof callback !== 'function') return call();
      const delayMs = delayOf(rest[0]);
      function fire(this: unknown, ...args: unknown[]): unknown {
        if (!timers.has(id))
          return patches.signal.aborted ? Reflect.apply(callback as () => void, this, args) : undefined;
        enter(timer.cause);
        if (!repeats) drop(id);
        try {
          return Reflect.apply(callback as () => void, this, args);
        } finally {
          if (repeats) {
            const isOldPoll = currentCause().delayMs === Infinity;
            timer.cause = afterTimer(isOldPoll ? spent(timer.cause) : timer.cause, delayMs, callback);
            timer.dueAt = native.now() + delayMs;
          }
        }
      }
      const id = call([
        function (this: unknown, ...args: unknown[]) {
          return isTaken(timer) ? undefined : fire.apply(this, args);
        },
        ...rest,
      ]);
      const timer: Timer = startTask({
        cause: afterTimer(currentCause(), delayMs, callback),
        callback,
        what,
        delayMs,
        dueAt: native.now() + delayMs,
      });
      timers.set(id, timer);
      if (what === 'a timer') enlist(timer, delayMs, repeats, () => fire.apply(realm, rest.slice(1)));
      // A hidden tab draws no frames, so an action's frames are run by hand. The browser's later call finds none.
      if (what === 'a frame' && isWork(timer.cause) && realm.document?.hidden)
        nextTask(() => fire.call(undefined, native.now()));
      return id;
    };

  function drop(id: unknown): void {
    finishTask(timers.get(id));
    delist(timers.get(id));
    timers.delete(id);
  }

  const cancel: Schedule = (call, [given]) => {
    const id = Number(given);
    const timer = timers.get(id);
    const { chain } = currentCause();
    if (timer && chain.isAction && timer.cause.chain !== chain) {
      chain.clearedTimers.add(timer.delayMs).add(codeOf(timer.callback) ?? timer.delayMs);
      forgetPolls(timer.delayMs);
    }
    drop(id);
    return call();
  };
  return { schedule, cancel };
}

export function trackTimers(realm: Realm, patches: Patches): void {
  const delayOf = (delay: unknown) => Math.max(0, Number(delay) | 0);
  const timers = timerTable(realm, patches);
  patches.method(realm, 'setTimeout', timers.schedule('a timer', delayOf));
  patches.method(realm, 'setInterval', timers.schedule('a timer', delayOf, true));
  patches.method(realm, 'clearTimeout', timers.cancel);
  patches.method(realm, 'clearInterval', timers.cancel);

  const frames = timerTable(realm, patches);
  patches.method(
    realm,
    'requestAnimationFrame',
    frames.schedule('a frame', () => FRAME_MS),
  );
  patches.method(realm, 'cancelAnimationFrame', frames.cancel);

  const idleCallbacks = timerTable(realm, patches);
  patches.method(
    realm,
    'requestIdleCallback',
    idleCallbacks.schedule('an idle callback', () => FRAME_MS),
  );
  patches.method(realm, 'cancelIdleCallback', idleCallbacks.cancel);
}
