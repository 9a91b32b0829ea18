import { isGecko } from '../input/gecko.ts';
import { pause, safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { toText } from '../values.ts';
import { readRequest, sentText } from './bodies.ts';
import { trackBodyReads } from './body-reads.ts';
import { intercept, mockFetch } from './mocks.ts';
import { absoluteUrl, beginRequest, networkErrors, type Outcome } from './request.ts';
import { watchResponse } from './response.ts';

/** Firefox cuts off every body when the page navigates, as an app may do once its write is answered. So a short one is read first. */
const BODY_HEAD_START_MS = 25;

export function observeFetch(realm: Realm, patches: Patches): void {
  function begin([input, init]: Parameters<typeof fetch>) {
    const given = typeof input === 'object' && 'method' in input ? input : undefined;
    const url = absoluteUrl(realm, given?.url ?? (input as string | URL));
    if (/^(blob|data):/.test(url)) return undefined;
    const method = (init?.method ?? given?.method ?? 'GET').toUpperCase();
    const late: Pick<Outcome, 'requestBody'> = {};
    if (init?.body == null && given && !given.bodyUsed && method !== 'GET')
      readRequest(given).then(
        (text) => (late.requestBody = text || undefined),
        () => {},
      );
    const mock = intercept(method, url);
    const request = beginRequest({ method, url, via: 'fetch', body: sentText(init?.body) }, mock !== undefined);
    return { request, method, url, late, mock, signal: init?.signal === undefined ? given?.signal : init.signal };
  }

  patches.method(realm, 'fetch', (call, args) => {
    const begun = safely(() => begin(args));
    if (!begun) return call();
    const { request, method, url, late, mock, signal } = begun;
    let onEnd: (() => void) | undefined;
    const end = (outcome: Outcome) => {
      request.end({ ...outcome, ...late });
      onEnd?.();
    };
    // A timeout aborts too, but the app did not choose that outcome.
    const isCancelled = () => signal?.aborted === true && (signal.reason as Error | undefined)?.name !== 'TimeoutError';
    const failureOf = (error: unknown): Outcome =>
      isCancelled() ? { cancelled: true } : { ok: false, error: toText(error) };
    return (mock ? mockFetch(realm, mock, { url, signal, send: call }) : call()).then(
      (response) => {
        const ending = isGecko && method !== 'GET' ? new Promise<void>((done) => (onEnd = done)) : undefined;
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
