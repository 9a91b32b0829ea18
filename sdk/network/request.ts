import { DEV_SERVER_URL, LIMITS, WORK_HORIZON_MS } from '../../schema/constants.ts';
import type { EventData } from '../../schema/events.ts';
import { cut } from '../../schema/matching.ts';
import { callSite } from '../call-site.ts';
import { currentCause, delayed, enter, randomId, spent, type Cause } from '../cause/cause.ts';
import { likeOf } from '../cause/likeness.ts';
import { finishTask, startTask } from '../cause/work.ts';
import { native } from '../native.ts';
import { report } from '../report.ts';
import { errorPayload } from './error-payload.ts';

export type Start = Omit<EventData<'request.started'>, 'id'>;
export type Outcome = Omit<EventData<'request.ended'>, 'id' | 'ms' | 'stack'>;

export interface OpenRequest {
  readonly id: string;
  /** The cause of the code that hears back from this request. */
  continuation(failed?: boolean): Cause;
  /** Enters that cause. */
  resume(failed?: boolean): void;
  /** Reports the outcome, once. `body` is the whole text: it is searched for an error and then cut. */
  end(outcome: Outcome): void;
  /** Reports that an event stream, which ended as work when it opened, has since been cut. */
  cutOff(outcome: Outcome): void;
}

/** GraphQL sends every operation to one path, so a mutation would be taken for the query that is polled. */
const OPERATION = /"query": ?"(?:\\n|\s){0,40}((?:query|mutation|subscription)\b ?\w*)/;

const prefix = randomId(5);
let requests = 0;

/** Same-origin URLs are kept as paths: they are shorter, and the same on any port. */
export function shortUrl(url: string): string {
  const { origin } = globalThis.location;
  return cut(url.startsWith(`${origin}/`) ? url.slice(origin.length) : url, 2048);
}

export function absoluteUrl(realm: typeof globalThis, url: string | URL): string {
  try {
    return new URL(url, realm.document?.baseURI ?? realm.location.href).href;
  } catch {
    return String(url);
  }
}

/** Reports a request of any transport, and counts it as work for its cause. */
export function beginRequest(start: Start, isMocked = false, preparedAt?: Error): OpenRequest {
  const id = `${prefix}${++requests}`;
  const url = shortUrl(start.url);
  const operation = OPERATION.exec(start.body ?? '')?.[1];
  const like = likeOf(`${start.method} ${url.replace(/[?#].*/, '')}${operation ? ` ${operation}` : ''}`);
  const origin = currentCause();
  const startedAt = native.now();
  const isRead = start.method === 'GET' || start.method === 'HEAD';

  const body = start.body && cut(start.body, LIMITS.bodyChars);
  const background = report(
    { type: 'request.started', data: { ...start, id, url, body, afterFailure: origin.afterFailure } },
    like,
  );
  const site = !background && (origin.chain.isAction || !isRead) ? (preparedAt ?? callSite()) : undefined;
  const isFirst = !origin.chain.requested.has(like) || (origin.afterFailure === true && !isRead);
  if (origin.chain.requested.size < 1000) origin.chain.requested.add(like);

  const renewed: Cause = { chain: origin.chain, delayMs: 0, timed: origin.timed };
  const cause = background || DEV_SERVER_URL.test(url) ? spent(origin) : isFirst ? renewed : origin;
  const lapsesAt = isRead && !isFirst ? startedAt + WORK_HORIZON_MS - cause.delayMs : undefined;
  // Not `like`: with its digits taken out, a secret in the path would not be recognised as one.
  const task = startTask({ cause, what: `${start.method} ${url}`, request: id, lapsesAt });
  let hasEnded = false;

  function continuation(failed = false): Cause {
    if (failed && !isRead && !background) return { ...renewed, afterFailure: true };
    return isFirst ? cause : delayed(cause, native.now() - startedAt);
  }

  function end(outcome: Outcome): void {
    if (hasEnded) return;
    hasEnded = true;
    const error = outcome.error ?? (outcome.ok && outcome.body ? errorPayload(outcome.body) : undefined);
    const ok = error === undefined ? outcome.ok : false;
    const most = background ? LIMITS.backgroundBodyChars : LIMITS.bodyChars;
    const data = {
      ...outcome,
      id,
      ms: Math.round(native.now() - startedAt),
      ok,
      error,
      mocked: isMocked || undefined,
      body: outcome.body && cut(outcome.body, most),
      requestBody: outcome.requestBody && cut(outcome.requestBody, most),
      stack: ok === false ? site?.stack : undefined,
    };
    report({ type: 'request.ended', data }, background, cause);
    finishTask(task);
  }

  return {
    id,
    continuation,
    resume: (failed) => enter(continuation(failed)),
    end,
    cutOff: (outcome) => ((hasEnded = false), end(outcome)),
  };
}

/** A failed fetch rejects with a TypeError, which is no programming error. */
export const networkErrors = new WeakSet<object>();
