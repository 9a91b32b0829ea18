// Ties what a server does to the request that it is serving, and tags the response so that a page can claim it.
import { ServerResponse, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import type { BackendNote } from '../../schema/backend.ts';
import { AWAITED_MARK, BACKEND_HEADER } from '../../schema/constants.ts';
import type { Reporter } from './reporter.ts';
import { RequestContext, type Trace } from './request-context.ts';
import type { Sources } from './sources.ts';

const MOST_NOTES = { errors: 10, requests: 50 };
const TRACE = Symbol('reticle.trace');
/** A page that is rendered as a stream can fail after its headers. */
const STREAMED = /^text\/(html|x-component)/;

/** What `writeHead` was given, which `getHeader` does not know unless some header was set before. */
type HeaderArgument = OutgoingHttpHeaders | null;

type Response = ServerResponse & { [TRACE]?: Trace; _storeHeader(firstLine: string, headers: HeaderArgument): void };

/** Only a page can claim a tag, and it reports no scripts, styles or images. A plain-HTTP host gets no fetch metadata. */
function isReportedByPage({ headers }: IncomingMessage): boolean {
  const destination = headers['sec-fetch-dest'];
  if (destination === undefined) return headers.origin !== undefined || headers.referer !== undefined;
  return destination === 'empty' || destination === 'document' || destination === 'iframe';
}

function isStreamed(response: ServerResponse, headers: HeaderArgument): boolean {
  const type = response.getHeader('content-type') ?? headers?.['content-type'] ?? headers?.['Content-Type'];
  return typeof type === 'string' && STREAMED.test(type);
}

export class Traces {
  readonly #context = new RequestContext();
  #count = 0;
  #isNoting = false;

  constructor(
    private readonly reporter: Reporter,
    private readonly sources: Sources,
  ) {}

  get current(): Trace | undefined {
    return this.#context.current;
  }

  /** At Node's own last step in writing headers. Lines added there are out of the app's sight, and merge with its own. */
  tagResponses(): void {
    const prototype = ServerResponse.prototype as Response;
    const original = prototype._storeHeader;
    const linesFor = (trace: Trace | undefined, headers: HeaderArgument) => (trace ? this.#answer(trace, headers) : '');
    prototype._storeHeader = function (firstLine, headers) {
      original.call(this, firstLine + linesFor(this[TRACE], headers), headers);
    };
  }

  begin(request: IncomingMessage, response: ServerResponse): void {
    if (!isReportedByPage(request)) return this.#context.leave();
    const tag = `${this.reporter.id}-${++this.#count}`;
    const trace: Trace = { tag, request, response, url: request.url ?? '', answeredAt: 0, errors: 0, requests: 0 };
    (response as Response)[TRACE] = trace;
    this.#context.enter(trace);
  }

  stop(): void {
    this.#context.rest();
  }

  /** The note is made only if it is wanted, and its making can neither throw into the app nor note itself. */
  note(make: () => BackendNote | undefined, trace = this.current): void {
    if (!this.reporter.isOn || this.#isNoting) return;
    this.#isNoting = true;
    try {
      const note = make();
      if (note) this.#report(note, trace);
    } catch {
      // A logged value's getter may throw.
    } finally {
      this.#isNoting = false;
    }
  }

  #report(note: BackendNote, trace: Trace | undefined): void {
    const isError = note.kind !== 'request' || note.failed === true;
    const counted = isError ? 'errors' : 'requests';
    if (trace && ++trace[counted] > MOST_NOTES[counted] && note.kind !== 'uncaught') return;
    const serving = trace && {
      id: trace.tag,
      route: `${trace.request.method} ${trace.url.split('?', 1)[0]?.slice(0, 500)}`,
      unanswered: (note.kind === 'uncaught' && !trace.response.writableEnded) || undefined,
    };
    // An exception may be the last thing that this process does.
    this.reporter.report({ type: 'backend.noted', data: { ...note, ...serving } }, isError);
  }

  /** The header lines for a response. A verdict waits only for one that is marked. */
  #answer(trace: Trace, headers: HeaderArgument): string {
    const { request, response, tag } = trace;
    const { statusCode } = response;
    trace.answeredAt = Date.now();
    if (statusCode >= 500 && trace.errors === 0) {
      this.note(() => {
        const source = this.sources.ofCaller();
        return source === undefined ? undefined : { kind: 'answered', text: `answered ${statusCode}`, source };
      }, trace);
    }
    const isDocument = request.headers['sec-fetch-mode'] === 'navigate';
    const isAwaited = trace.errors > 0 || statusCode >= 500 || isDocument || isStreamed(response, headers);
    if (isAwaited) response.once('close', () => this.#finish(trace));
    const value = isAwaited ? tag + AWAITED_MARK : tag;
    // A document's script can read no other header of its own response.
    if (isDocument) return `server-timing: ${BACKEND_HEADER};desc="${value}"\r\n`;
    const exposure = request.headers.origin === undefined ? '' : `access-control-expose-headers: ${BACKEND_HEADER}\r\n`;
    return `${BACKEND_HEADER}: ${value}\r\n${exposure}`;
  }

  /** Express logs an error one turn after it has answered. */
  #finish(trace: Trace): void {
    trace.answeredAt = Date.now();
    setImmediate(() => this.reporter.report({ type: 'backend.finished', data: { id: trace.tag } }, true));
  }
}
