import { cutMark } from '../../schema/matching.ts';
import { isGecko } from '../input/gecko.ts';
import { pause, safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { toText } from '../values.ts';
import { readRequest, sentText } from './bodies.ts';
import { trackBodyReads } from './body-reads.ts';
import { intercept, mockFetch } from './mocks.ts';
import { pieceIn } from './piece.ts';
import { absoluteUrl, beginRequest, networkErrors, type Outcome } from './request.ts';
import { watchResponse } from './response.ts';

/** An app may leave the page once its write is answered, and an error in the body would be lost. So a short body is read first. */
const BODY_HEAD_START_MS = 100;
const SHORT_BODY_BYTES = 65_536;

/** A quick answer can overtake the read of a `Request`'s body, and a stream in one may never end. */
const HELD_BODY_WAIT_MS = 1000;

/** The body that a `Request` holds. Until it has been read it counts as cut, so that a claim on it is unknown. */
function readHeldBody(request: Request) {
  const held: { text: string; reading?: Promise<unknown> } = { text: cutMark(0) };
  held.reading = readRequest(request)
    .then(
      (text) => (held.text = text),
      () => {},
    )
    .then(() => (held.reading = undefined));
  return held;
}

/** An iterator is left alone: reading it here would use it up. */
const headersOf = (given?: HeadersInit) => (given && !('next' in given) ? new Headers(given) : []);

const isShort = ({ headers }: Response) =>
  Number(headers.get('content-length') ?? Infinity) < SHORT_BODY_BYTES ||
  /[/+]json(;|$)/.test(headers.get('content-type') ?? '');

export function observeFetch(realm: Realm, patches: Patches): void {
  function begin([input, init]: Parameters<typeof fetch>) {
    const given = typeof input === 'object' && 'method' in input ? input : undefined;
    const url = absoluteUrl(realm, given?.url ?? (input as string | URL));
    if (/^(blob|data):/.test(url)) return undefined;
    const method = (init?.method ?? given?.method ?? 'GET').toUpperCase();
    const holdsBody = init?.body == null && given && !given.bodyUsed && method !== 'GET';
    const held = holdsBody ? readHeldBody(given) : undefined;
    const mock = intercept(method, url);
    const piece = method === 'GET' ? undefined : safely(() => pieceIn(headersOf(init?.headers ?? given?.headers)));
    const request = beginRequest({ method, url, via: 'fetch', body: sentText(init?.body), piece }, mock !== undefined);
    return { request, method, url, held, mock, signal: init?.signal === undefined ? given?.signal : init.signal };
  }

  patches.method(realm, 'fetch', (call, args) => {
    const begun = safely(() => begin(args));
    if (!begun) return call();
    const { request, method, url, held, mock, signal } = begun;
    let onEnd: (() => void) | undefined;
    const endNow = (outcome: Outcome) => {
      request.end({ ...outcome, requestBody: held?.text || undefined });
      onEnd?.();
    };
    const end = (outcome: Outcome) => {
      if (!held?.reading || outcome.cancelled) return endNow(outcome);
      void Promise.race([held.reading, pause(HELD_BODY_WAIT_MS)]).then(() => endNow(outcome));
    };
    // A timeout aborts too, but the app did not choose that outcome.
    const isCancelled = () => signal?.aborted === true && (signal.reason as Error | undefined)?.name !== 'TimeoutError';
    const failureOf = (error: unknown): Outcome =>
      isCancelled() ? { cancelled: true } : { ok: false, error: toText(error) };
    return (mock ? mockFetch(realm, mock, { url, signal, send: call }) : call()).then(
      (response) => {
        // Only a verdict is worth the copy that this takes, but Firefox fails every body as soon as a navigation starts.
        const hasHeadStart =
          method !== 'GET' && (isGecko || (request.continuation().chain.isAction && isShort(response)));
        const ending = hasHeadStart ? new Promise<void>((done) => (onEnd = done)) : undefined;
        safely(() => watchResponse(response, { request, url, end, failureOf }));
        const handOver = () => {
          request.resume(response.status >= 400);
          return response;
        };
        return ending ? Promise.race([ending, pause(BODY_HEAD_START_MS)]).then(handOver) : handOver();
      },
      (error: unknown) => {
        if (typeof error === 'object' && error) networkErrors.add(error);
        end(failureOf(error));
        if (!isCancelled()) request.resume(true);
        throw error;
      },
    );
  });

  trackBodyReads(realm, patches);
}
