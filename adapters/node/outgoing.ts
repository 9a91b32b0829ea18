// The requests that a server makes while it serves one.
import { subscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { describeError } from './errors.ts';
import type { Trace } from './request-context.ts';
import type { Sources } from './sources.ts';
import type { Traces } from './traces.ts';

interface FetchRequest {
  method: string;
  origin: string;
  path: string;
}

export function observeOutgoing(traces: Traces, sources: Sources): void {
  const open = new WeakMap<object, { trace: Trace; what: string; site: Error }>();
  const on = <Message>(name: string, handle: (message: Message) => void) =>
    subscribe(name, (message) => handle(message as Message));

  function begin(request: object, method: string, url: string): void {
    const trace = traces.current;
    // A query may hold a key under any name.
    if (trace)
      open.set(request, { trace, what: `${method} ${url.split('?', 1)[0]?.slice(0, 300)}`, site: new Error() });
  }

  function end(request: object, outcome: number | Error): void {
    const begun = open.get(request);
    if (!begun) return;
    open.delete(request);
    const failed = typeof outcome !== 'number' || outcome >= 400 || undefined;
    traces.note(() => {
      const text = `${begun.what} ${typeof outcome === 'number' ? outcome : describeError(outcome)}`;
      return { kind: 'request', text, failed, source: failed && sources.ofStack(begun.site.stack ?? '') };
    }, begun.trace);
  }

  on<{ request: FetchRequest }>('undici:request:create', ({ request }) =>
    begin(request, request.method, request.origin + request.path),
  );
  on<{ request: FetchRequest; response: { statusCode: number } }>('undici:request:headers', ({ request, response }) => {
    if (response.statusCode >= 200) end(request, response.statusCode);
  });
  on<{ request: FetchRequest; error: Error }>('undici:request:error', ({ request, error }) => end(request, error));

  const beginHttp = (request: ClientRequest) =>
    begin(request, request.method, `${request.protocol}//${String(request.getHeader('host'))}${request.path}`);
  on<{ request: ClientRequest }>('http.client.request.start', ({ request }) => beginHttp(request));
  on<{ request: ClientRequest; response: IncomingMessage }>('http.client.response.finish', ({ request, response }) =>
    end(request, response.statusCode ?? 0),
  );
  on<{ request: ClientRequest; error: Error }>('http.client.request.error', ({ request, error }) => {
    // A request starts only once its body is written, which a refused connection may forestall.
    if (!open.has(request)) beginHttp(request);
    end(request, error);
  });
}
