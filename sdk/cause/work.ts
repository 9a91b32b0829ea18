import { native, nextTask } from '../native.ts';
import { currentCause, enter, isFresh, leave, onEnter, type Cause, type Chain } from './cause.ts';

/** Something that the app has started and that has not finished. */
export interface Task {
  cause: Cause;
  readonly what: string;
  readonly request?: string;
  /** When a timer fires. */
  dueAt?: number;
  /** When it stops being work, though it has not finished. */
  readonly lapsesAt?: number;
}

const LEAST_FRAMES_MS = 50;
/** A tab that has stopped drawing must still settle. */
export const MOST_UNDRAWN_MS = 2000;

// Taken before the wrappers. A worker has none.
const requestFrame = globalThis.requestAnimationFrame?.bind(globalThis);

const tasks = new Set<Task>();
const listeners = new Set<() => void>();
let finishedWork = 0;
let isLullPending = false;
let latestActionCause: Cause | undefined;

export function startTask<T extends Task>(task: T): T {
  tasks.add(task);
  return task;
}

export function finishTask(task: Task | undefined): void {
  if (!task || !tasks.delete(task) || !task.cause.chain.isAction) return;
  if (isFresh(task.cause)) finishedWork++;
  requestLull();
}

export const liveTasks = (): Iterable<Task> => tasks;

export function unfinishedWork(isWanted: (chain: Chain) => boolean): Task[] {
  const now = native.now();
  return [...tasks].filter(
    ({ cause, lapsesAt = Infinity }) => isWanted(cause.chain) && isFresh(cause) && now < lapsesAt,
  );
}

/** The action's cause if one has run since the last lull: a rejection is reported a task after it happens. */
export const recentActionCause = (): Cause | undefined => latestActionCause;

/** Calls the lull listeners two tasks after the last work finished, by when its rejections have been reported. */
export function requestLull(): void {
  if (isLullPending) return;
  isLullPending = true;
  nextTask(() => {
    leave();
    const before = finishedWork;
    nextTask(() => {
      leave();
      isLullPending = false;
      if (finishedWork !== before) return requestLull();
      for (const listener of listeners) listener();
      latestActionCause = undefined;
    });
  });
}

export function onLull(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Rises whenever an action's work runs. */
export const workDone = (): number => finishedWork;

/** True between the end of some work and the lull that follows it. */
export const isAwaitingLull = (): boolean => isLullPending;

onEnter((cause) => {
  if (!cause.chain.isAction) return;
  latestActionCause = cause;
  if (isFresh(cause)) finishedWork++;
  requestLull();
});

/** Counts a promise as a task, and resumes its cause. The result is a new promise, so an unhandled rejection stays one. */
export function trackPromise<T>(
  promise: Promise<T>,
  what: string | undefined,
  cause: Cause = currentCause(),
): Promise<T> {
  const task = what === undefined ? undefined : startTask({ cause, what });
  return promise.then(
    (value) => {
      finishTask(task);
      enter(cause);
      return value;
    },
    (error: unknown) => {
      finishTask(task);
      // An abort rejects within the task of whoever aborted, and that task keeps its cause.
      if ((error as Error | undefined)?.name !== 'AbortError') enter(cause);
      throw error;
    },
  );
}

/** Counts as work for at most `ms`: for what may never report its end. */
export function hold(what: string, ms: number, cause: Cause = currentCause()): Task {
  const dueAt = native.now() + ms;
  const task = startTask({ cause, what, dueAt, lapsesAt: dueAt });
  native.setTimeout(() => finishTask(task), ms);
  return task;
}

/** Calls `then` at the second frame from now, by when the browser has reported the first one's layout. */
export const afterFrames = (then: () => void): void => void requestFrame(() => requestFrame(then));

/** Holds the current cause's window open for effects that the browser delivers with the next frames, however late they come. */
export function holdForFrames(): void {
  const until = native.now() + LEAST_FRAMES_MS;
  const task = startTask({ cause: currentCause(), what: 'the next frame' });
  const finish = () => finishTask(task);
  native.setTimeout(finish, document.hidden ? LEAST_FRAMES_MS : MOST_UNDRAWN_MS);
  afterFrames(() => native.setTimeout(finish, until - native.now()));
}

/** Resolves at the next lull. */
export const lull = (): Promise<void> =>
  new Promise((done) => {
    const stop = onLull(() => (stop(), done()));
    requestLull();
  });
