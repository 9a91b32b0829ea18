// Follows a cause out of one document and into the next.
import { currentCause, enter, newChain, rootCause, setAmbient, unknownCause, type Cause } from '../cause/cause.ts';
import { setLatestAction } from '../cause/likeness.ts';
import { expectPolls, runningPolls } from '../cause/polls.ts';
import { expectRoutines, livingRoutines } from '../cause/routines.ts';
import { liveTimerDelays } from '../cause/timers.ts';
import { finishTask, startTask, type Task } from '../cause/work.ts';
import type { ConnectOptions } from '../hub.ts';
import { native } from '../native.ts';
import { bodyText } from '../network/bodies.ts';
import { beginRequest, type OpenRequest } from '../network/request.ts';
import type { Patches } from '../patch.ts';
import { report } from '../report.ts';
import { carry, sendHandoff } from '../transport/handoff.ts';
import { awaitDeadEnd, loadsDocument, outcomeOfDocument, setDeadEndsUrl } from './documents.ts';
import { pageUrl, resumeTraversal } from './route.ts';
import { resumeSubmission } from './submissions.ts';

export interface Departure {
  action?: string;
  request?: { id: string; startedAt: number };
  recurring: string[];
  timerDelays: number[];
  polls?: string[];
}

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
  const asked = beginRequest({ method, url, via: 'document', body: bodyText(body) });
  request = asked;
  void awaitDeadEnd(asked, { url, askedAt: leftAt }, () => request === asked, stay);
}

export function stay(): void {
  request?.end({ cancelled: true });
  finishTask(leaving);
  [leaving, request] = [undefined, undefined];
}

function watchDepartures(patches: Patches): void {
  patches.listen<NavigateEvent>(window.navigation, 'navigate', (event) => {
    const { destination, formData } = event;
    if (!loadsDocument(event)) return;
    resumeSubmission();
    if (event.navigationType === 'traverse') resumeTraversal();
    beginLeaving(formData ? 'POST' : 'GET', destination.url, formData);
    // A page from the back/forward cache is shown before this one is hidden.
    if (event.navigationType === 'traverse') sendHandoff();
  });
  patches.listen(window.navigation, 'navigatesuccess navigateerror', stay);
  if (window.navigation) return;
  patches.listen(window, 'beforeunload', () => {
    resumeSubmission();
    resumeTraversal();
    beginLeaving('GET', undefined);
  });
}

function reportArrival({ id, startedAt }: NonNullable<Departure['request']>): void {
  const ms = Math.max(0, native.dateNow() - startedAt);
  report({ type: 'request.ended', data: { id, ms, ...outcomeOfDocument(window) } });
}

/** Starts this document's chain, which is the action's if one led here, and returns its cause. */
export function observeNavigation(patches: Patches, options: ConnectOptions = {}): Cause {
  setDeadEndsUrl(options.deadEndsUrl);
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
