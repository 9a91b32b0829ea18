// One socket for all of a process's tool calls: a request for each would take longer than many calls do.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import type { Caller, CallOutcome, CallRequest, ToClient, ToDaemon } from '../schema/calls.ts';
import { CALLS_PATH, LIMITS } from '../schema/constants.ts';
import { UserError } from '../schema/user-error.ts';
import { authorization } from './credentials.ts';
import type { DaemonInfo } from './running-daemon.ts';

const MAY_HAVE_RUN: CallOutcome = {
  error:
    'The daemon stopped during this call, which may or may not have taken effect. The next call restarts it: look before you act again.',
};

interface OpenCall extends Partial<Caller> {
  isCommitted?: boolean;
  settle(outcome: CallOutcome | undefined): void;
}

export class CallSocket {
  readonly #connection;
  readonly #socket;
  readonly #opening;
  readonly #calls = new Map<number, OpenCall>();
  #count = 0;
  /** Why the daemon would not open the socket. */
  #refusal: CallOutcome | undefined;

  constructor(private readonly daemon: DaemonInfo) {
    const headers = authorization();
    this.#connection = connect({ host: '127.0.0.1', port: daemon.port, noDelay: true });
    this.#socket = new WebSocket(`ws://127.0.0.1:${daemon.port}${CALLS_PATH}`, {
      headers,
      perMessageDeflate: false,
      maxPayload: 0,
      createConnection: () => this.#connection,
    });
    this.#opening = once(this.#socket, 'open').catch(() => {});
    this.#socket
      .on('unexpected-response', (_request, response) => void this.#readRefusal(response))
      .on('message', (bytes: Buffer) => this.#receive(JSON.parse(bytes.toString()) as ToClient))
      // Every error is followed by a close.
      .on('error', () => {})
      .on('close', () => {
        for (const call of this.#calls.values()) call.settle(call.isCommitted ? MAY_HAVE_RUN : this.#refusal);
      });
  }

  reaches({ pid, port }: DaemonInfo): boolean {
    return this.daemon.pid === pid && this.daemon.port === port && this.#socket.readyState <= WebSocket.OPEN;
  }

  /** Gives nothing if the daemon went away while the call was still safe to repeat. */
  call(call: CallRequest, caller: Partial<Caller>): Promise<CallOutcome | undefined> {
    caller.signal?.throwIfAborted();
    const id = ++this.#count;
    this.#send({ id, call });
    return new Promise((resolve) => {
      const cancel = () => this.#send({ id, cancel: true });
      const settle = (outcome: CallOutcome | undefined) => {
        caller.signal?.removeEventListener('abort', cancel);
        this.#calls.delete(id);
        // Only a call keeps the process alive.
        if (this.#calls.size === 0) this.#connection.unref();
        resolve(outcome);
      };
      caller.signal?.addEventListener('abort', cancel);
      this.#calls.set(id, { ...caller, settle });
      this.#connection.ref();
    });
  }

  #send(message: ToDaemon): void {
    const text = JSON.stringify(message);
    if (Buffer.byteLength(text) > LIMITS.messageBytes)
      throw new UserError(`A call may be at most ${LIMITS.messageBytes / 2 ** 20} MB.`);
    void this.#opening.then(() => this.#socket.send(text));
  }

  #receive(message: ToClient): void {
    const call = this.#calls.get(message.id);
    if (!call) return;
    if ('committed' in message) call.isCommitted = true;
    else if ('progress' in message) call.progress?.(message.progress);
    else call.settle(message.outcome);
  }

  async #readRefusal(response: IncomingMessage): Promise<void> {
    if (response.statusCode === 403) this.#refusal = (await json(response).catch(() => {})) as CallOutcome | undefined;
    this.#socket.terminate();
  }
}
