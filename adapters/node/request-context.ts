// Knows which request the running code works for. Every request of a page passes through here, so it allocates little.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { WORK_HORIZON_MS } from '../../schema/constants.ts';

const SWEEP_MS = WORK_HORIZON_MS / 4;

export interface Trace {
  readonly tag: string;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** As it came, before any router rewrote it. */
  readonly url: string;
  /** When the response was over: to within a sweep, if that was long after its headers. */
  answeredAt: number;
  errors: number;
  requests: number;
}

const isOver = ({ response }: Trace): boolean => response.writableEnded || response.destroyed;

/** A timer or a pooled socket that a request started may outlive it, and is then no longer its work. */
const isLive = (trace: Trace): boolean => !isOver(trace) || Date.now() - trace.answeredAt <= WORK_HORIZON_MS;

export class RequestContext {
  readonly #storage = new AsyncLocalStorage<Trace | undefined>();
  /** A browser sends one request at a time on a connection, so these are all that can be unanswered. */
  readonly #newest = new Map<Socket, Trace>();
  #sweeper: NodeJS.Timeout | undefined;

  get current(): Trace | undefined {
    const trace = this.#storage.getStore();
    return trace && isLive(trace) ? trace : undefined;
  }

  enter(trace: Trace): void {
    this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_MS).unref();
    this.#newest.set(trace.request.socket, trace);
    this.#storage.enterWith(trace);
    if (trace.request.method !== 'GET') this.#bindBody(trace);
  }

  /** A connection that is kept alive still carries the context of its last request. */
  leave(): void {
    if (this.#storage.getStore()) this.#storage.enterWith(undefined);
  }

  /** Before Node 24 the storage slows every promise in the process, so it is on only around a page's requests. */
  rest(): void {
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
    this.#newest.clear();
    this.#storage.disable();
  }

  #sweep(): void {
    for (const [socket, trace] of this.#newest) {
      if (!isOver(trace)) trace.answeredAt = Date.now() + SWEEP_MS;
      else if (!isLive(trace)) this.#newest.delete(socket);
    }
    if (this.#newest.size === 0) this.rest();
  }

  /** The body's events come from the socket, which may know nothing of the request's context. */
  #bindBody(trace: Trace): void {
    const { request } = trace;
    const { emit } = request;
    request.emit = (...args: [string, ...unknown[]]) => {
      const outer = this.#storage.getStore();
      if (outer === trace || !isLive(trace)) return Reflect.apply(emit, request, args);
      this.#storage.enterWith(trace);
      const isHandled = Reflect.apply(emit, request, args);
      // Not reached if a listener throws, so the exception is still this request's when it reaches the process.
      this.#storage.enterWith(outer);
      return isHandled;
    };
  }
}
