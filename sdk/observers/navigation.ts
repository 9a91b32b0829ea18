// Follows a cause out of one document and into the next.
import type { DeadEnd } from '../../schema/wire.ts';
import { currentCause, enter, newChain, rootCause, setAmbient, unknownCause, type Cause } from '../cause/cause.ts';
import { setLatestAction } from '../cause/likeness.ts';
import { expectPolls, runningPolls } from '../cause/polls.ts';
import { expectRoutines, livingRoutines } from '../cause/routines.ts';
import { liveTimerDelays } from '../cause/timers.ts';
import { finishTask, startTask, type Task } from '../cause/work.ts';
import type { ConnectOptions } from '../hub.ts';
import { isGecko } from '../input/gecko.ts';
import { native, nextTask, pause, safely } from '../native.ts';
import { tagsOfDocument } from '../network/backend-tags.ts';
import { bodyText } from '../network/bodies.ts';
import { beginRequest, type OpenRequest } from '../network/request.ts';
import type { Patches } from '../patch.ts';
import { report } from '../report.ts';
import { carry, sendHandoff } from '../transport/handoff.ts';
import { pageUrl, resumeTraversal } from './route.ts';

export interface Departure {
  action?: string;
  request?: { id: string; startedAt: number };
  recurring: string[];
  timerDelays: number[];
  polls?: string[];
}

const FIRST_ASK_MS = 100;
/** How long after a form's submission or a link's click the browser may take to start navigating. */
const START_WAIT_MS = 200;

// Taken before the wrappers, which would count this read as the app's.
const { json: readJson } = Response.prototype;

let deadEndsUrl: string | undefined;
let leaving: Task | undefined;
let request: OpenRequest | undefined;
let leftAt = 0;

export const isLeaving = (): boolean => leaving !== undefined;

export const leavingCause = (): Cause | undefined => leaving?.cause;

/** A navigation is its cause's work until the next document has loaded. */
export function beginLeaving(method: string, url: string | undefined, body?: unknown): void {
  leaving ??= startTask({ cause: currentCause(), what: 'a navigation' });
  if (url === undefined || request) return;
  leftAt = native.dateNow();
  request = beginRequest({ method, url, via: 'document', body: bodyText(body) });
  void awaitDeadEnd(request, url);
}

export function stay(): void {
  request?.end({ cancelled: true });
  finishTask(leaving);
  [leaving, request] = [undefined, undefined];
}

/** The browser says nothing when an answer turns out to be a download or to have no content, but the dev server has seen it. */
async function awaitDeadEnd(asked: OpenRequest, url: string): Promise<void> {
  if (!deadEndsUrl || !url.startsWith(`${location.origin}/`)) return;
  const question = `${deadEndsUrl}?${new URLSearchParams({ url, since: String(leftAt) }).toString()}`;
  for (let waitMs = FIRST_ASK_MS; ; waitMs *= 1.2) {
    await pause(waitMs);
    if (request !== asked) return;
    const answer = native.fetch(question).then((response) => readJson.call(response) as Promise<DeadEnd | null>);
    const deadEnd = await answer.catch(() => null);
    if (!deadEnd || request !== asked) continue;
    const { status, download } = deadEnd;
    asked.end({ status, ok: true });
    if (download) report({ type: 'download.started', data: { name: download } }, false, leavingCause());
    return stay();
  }
}

function watchDepartures(patches: Patches): void {
  // A form navigates in a later task than its submission, and in Firefox so does a link.
  let submission: Task | undefined;
  const onSubmit = (isCancelled: () => boolean, what = 'a form submission') => {
    const task = startTask({ cause: currentCause(), what });
    submission = task;
    const finish = () => {
      finishTask(task);
      if (submission === task) submission = undefined;
    };
    nextTask(() => (isCancelled() ? finish() : native.setTimeout(finish, START_WAIT_MS)));
  };
  patches.listen(window, 'submit', (event) =>
    onSubmit(() => event.defaultPrevented || (event.target as HTMLFormElement).getAttribute('method') === 'dialog'),
  );
  if (isGecko)
    patches.listen(window, 'click', (event) => {
      if (event.composedPath().some((node) => (node as Partial<Element>).matches?.('a[href],area[href]')))
        onSubmit(() => event.defaultPrevented, 'a link');
    });
  patches.method(HTMLFormElement.prototype, 'submit', (call) => {
    onSubmit(() => false);
    call();
  });

  patches.listen<NavigateEvent>(window.navigation, 'navigate', (event) => {
    const { destination, formData } = event;
    if (
      destination.sameDocument ||
      event.downloadRequest !== null ||
      !/^(https?|file|tauri|app):/.test(destination.url)
    )
      return;
    if (submission) enter(submission.cause);
    if (event.navigationType === 'traverse') resumeTraversal();
    beginLeaving(formData ? 'POST' : 'GET', destination.url, formData);
    // A page from the back/forward cache is shown before this one is hidden.
    if (event.navigationType === 'traverse') sendHandoff();
  });
  patches.listen(window.navigation, 'navigatesuccess navigateerror', stay);
  if (window.navigation) return;
  patches.listen(window, 'beforeunload', () => {
    if (submission) enter(submission.cause);
    resumeTraversal();
    beginLeaving('GET', undefined);
  });
}

function reportArrival({ id, startedAt }: NonNullable<Departure['request']>): void {
  const timing = safely(() => performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming);
  const status = timing?.responseStatus || undefined;
  report({
    type: 'request.ended',
    data: {
      id,
      ms: Math.max(0, native.dateNow() - startedAt),
      status,
      ok: status === undefined ? undefined : status < 400,
      backend: tagsOfDocument(timing),
    },
  });
}

/** Starts this document's chain, which is the action's if one led here, and returns its cause. */
export function observeNavigation(patches: Patches, options: ConnectOptions = {}): Cause {
  deadEndsUrl = options.deadEndsUrl;
  const arrival = carry('departure', (): Departure => ({
    action: leaving?.cause.chain.isAction ? leaving.cause.chain.id : undefined,
    request: request && { id: request.id, startedAt: leftAt },
    recurring: livingRoutines(),
    timerDelays: liveTimerDelays(),
    polls: runningPolls(),
  }));
  const load = arrival?.action ? rootCause(arrival.action, true) : newChain('load');
  if (arrival?.action) setLatestAction(load.chain);
  expectRoutines(arrival?.recurring ?? []);
  for (const delayMs of arrival?.action ? arrival.timerDelays : []) load.chain.clearedTimers.add(delayMs);
  expectPolls(arrival?.polls ?? []);

  enter(load);
  report({ type: 'page.opened', data: { url: pageUrl() } });
  if (arrival?.request) reportArrival(arrival.request);
  if (document.readyState !== 'complete') {
    const loading = startTask({ cause: load, what: 'the page load' });
    setAmbient(load);
    const onLoad = () => {
      enter(load);
      setAmbient(unknownCause);
      finishTask(loading);
    };
    addEventListener('load', onLoad, { once: true });
  }
  watchDepartures(patches);
  patches.onStop(stay);
  return load;
}
