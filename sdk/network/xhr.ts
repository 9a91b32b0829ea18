import { LIMITS } from '../../schema/constants.ts';
import { cutMark } from '../../schema/matching.ts';
import { callSite } from '../call-site.ts';
import { currentCause, keepingCause } from '../cause/cause.ts';
import { beforeListening, listenTo } from '../cause/listeners.ts';
import { safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { toText } from '../values.ts';
import { tagsOfXhr } from './backend-tags.ts';
import { sentText } from './bodies.ts';
import { announceOpen, mockXhr, type MockedXhr } from './mock-xhr.ts';
import { intercept } from './mocks.ts';
import { pieceIn } from './piece.ts';
import { absoluteUrl, beginRequest, type OpenRequest } from './request.ts';

interface Exchange {
  method: string;
  url: string;
  isAsync: boolean;
  headers: [string, string][];
  /** axios sends from a later promise, whose stack no longer has the app in it. */
  openedAt?: Error;
  request?: OpenRequest;
  mocked?: MockedXhr;
}

function responseText(xhr: XMLHttpRequest): string {
  if (xhr.responseType === '' || xhr.responseType === 'text') return xhr.responseText;
  // `null` also stands for a body that is not JSON, whose text the browser does not give.
  const isParsed = xhr.responseType === 'json' && xhr.response !== null;
  return isParsed ? toText(xhr.response, LIMITS.bodyChars * 2) : cutMark(0);
}

export function observeXhr(realm: Realm, patches: Patches): void {
  const exchanges = new WeakMap<XMLHttpRequest, Exchange>();
  const { prototype } = realm.XMLHttpRequest;

  function onProgress(xhr: XMLHttpRequest): void {
    const { request } = exchanges.get(xhr) ?? {};
    if (!request || xhr.readyState === xhr.OPENED) return;
    const { status, statusText } = xhr;
    const isDone = xhr.readyState === xhr.DONE;
    if (isDone && status === 0) request.end({ ok: false, error: 'Network error or timeout' });
    else if (isDone)
      request.end({
        status,
        statusText: statusText || undefined,
        ok: status < 400,
        body: responseText(xhr) || undefined,
        backend: tagsOfXhr(xhr),
      });
    request.resume(status === 0 || status >= 400);
  }

  // Listening from the constructor puts the SDK before a handler that the app sets ahead of `open`.
  patches.construct(realm, 'XMLHttpRequest', (make) => {
    const xhr = make();
    xhr.addEventListener('readystatechange', () => safely(() => onProgress(xhr)));
    return xhr;
  });

  const uploadOwners = new WeakMap<EventTarget, XMLHttpRequest>();
  patches.getter(prototype, 'upload', (xhr, upload) => {
    uploadOwners.set(upload, xhr);
    return upload;
  });
  function resumeUpload(this: EventTarget): void {
    const xhr = uploadOwners.get(this);
    if (xhr) exchanges.get(xhr)?.request?.resume();
  }
  // A listener on an upload makes a cross-origin request ask first, so the SDK adds one only beside the app's.
  beforeListening(realm.XMLHttpRequestUpload, 'progress load loadend', patches, (upload, type) =>
    listenTo.call(upload, type, resumeUpload),
  );

  function cancel(xhr: XMLHttpRequest, isAbort = false): void {
    const { request, mocked } = exchanges.get(xhr) ?? {};
    // A status that has arrived stands, though the app gives up on the body.
    const { status } = xhr;
    request?.end(status >= 400 ? { status, ok: false } : { status: status || undefined, cancelled: true });
    exchanges.delete(xhr);
    mocked?.stop(isAbort);
  }

  patches.method(prototype, 'open', (call, args, xhr) => {
    cancel(xhr);
    const [method, url, isAsync] = args;
    safely(() =>
      exchanges.set(xhr, {
        method: method.toUpperCase(),
        url: absoluteUrl(realm, url),
        isAsync: args.length < 3 || isAsync,
        headers: [],
        openedAt: currentCause().chain.isAction ? callSite() : undefined,
      }),
    );
    call();
    announceOpen(xhr);
  });

  patches.method(prototype, 'setRequestHeader', (call, header, xhr) => {
    call();
    exchanges.get(xhr)?.headers.push(header);
  });

  patches.method(prototype, 'abort', (call, _args, xhr) => (cancel(xhr, true), call()));

  patches.method(prototype, 'send', (call, [body], xhr) => {
    const exchange = exchanges.get(xhr);
    if (!exchange || exchange.request || xhr.readyState !== xhr.OPENED) return call();
    const { method, url, isAsync, headers } = exchange;
    const mock = intercept(method, url);
    exchange.request = safely(() =>
      beginRequest(
        {
          method,
          url,
          via: 'xhr',
          ...(!/^(GET|HEAD)$/.test(method) && { body: sentText(body), piece: pieceIn(headers) }),
        },
        mock !== undefined,
        exchange.openedAt,
      ),
    );
    try {
      const send = () => (mock ? (exchange.mocked = mockXhr(xhr, mock, { url, isAsync, send: call })) : call());
      if (isAsync) send();
      else keepingCause(send);
    } catch (error) {
      exchange.request?.end({ ok: false, error: toText(error) });
      throw error;
    }
  });
}
