// The reporting side of the socket, for a page or a process: hello, acknowledged batches, and each command run once.
import type { CommandHandlers } from '../../schema/commands.ts';
import { CLOSE_REFUSED, VERSION } from '../../schema/constants.ts';
import type { Answer, Command, Hello, Inbound, Notice, Outbound } from '../../schema/wire.ts';
import { Refusal } from '../refusal.ts';
import type { Outbox } from './outbox.ts';

/** Each batch wakes four processes. A poll's requests decide no verdict, so they can wait for company. */
const BATCH_WITHIN_MS = { news: 100, routine: 500 };
const MOST_BUFFERED_BYTES = 8 * 1024 * 1024;
const REMEMBERED_COMMANDS = 16;

export type Socket = Pick<WebSocket, 'send' | 'close' | 'bufferedAmount'> & {
  onopen: ((event: Event) => unknown) | null;
  onmessage: ((event: MessageEvent) => unknown) | null;
  onclose: ((event: CloseEvent) => unknown) | null;
};

export interface LinkOptions {
  outbox: Outbox;
  /** `isFresh` holds until the first connection: only a new page may start a stopped daemon. */
  dial(isFresh: boolean): Socket;
  onWelcome?(pass: string | undefined): void;
  introduce(): Omit<Hello, 'type' | 'version' | 'document'>;
  /** Messages that must arrive before the next events or reply. */
  preface?(isReconnect: boolean): Inbound[];
  handlers: Partial<CommandHandlers>;
  later(run: () => void, ms: number): unknown;
  warn(message: string): void;
}

export class Link {
  #socket: Socket | undefined;
  #isOpen = false;
  #isFresh = true;
  #isStopped = false;
  readonly #dueFlushes = new Set<keyof typeof BATCH_WITHIN_MS>();
  #failures = 0;
  readonly #replies = new Map<string, Promise<Answer>>();

  constructor(private readonly options: LinkOptions) {}

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** `given` stands in for the daemon's socket. */
  connect(given?: Socket): void {
    [this.#isStopped, this.#isOpen] = [false, false];
    this.#socket?.close();
    const socket = (this.#socket = given ?? this.options.dial(this.#isFresh));
    socket.onopen = () => {
      [this.#isOpen, this.#isFresh] = [true, false];
      const { outbox } = this.options;
      this.#send({ type: 'hello', version: VERSION, document: outbox.document, ...this.options.introduce() });
      outbox.rewind();
      this.flush(true);
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(String(data)) as Outbound);
    socket.onclose = ({ code, reason }) => {
      if (this.#socket !== socket || this.#isStopped) return;
      this.#isOpen = false;
      if (code === CLOSE_REFUSED) return this.options.warn(`Reticle's daemon refused the connection: ${reason}`);
      if (++this.#failures === 8)
        this.options.warn('Reticle cannot reach its daemon, and keeps trying. Run `reticle doctor` to see why.');
      this.options.later(
        () => this.#socket === socket && !this.#isStopped && this.connect(),
        Math.min(50 * 1.5 ** this.#failures, 1000),
      );
    };
  }

  stop(): void {
    this.flush();
    [this.#isStopped, this.#isOpen] = [true, false];
    this.#socket?.close();
  }

  flushSoon(kind: keyof typeof BATCH_WITHIN_MS = 'news'): void {
    if (this.#dueFlushes.has(kind) || !this.#isOpen) return;
    this.#dueFlushes.add(kind);
    this.options.later(() => {
      this.#dueFlushes.delete(kind);
      this.flush();
    }, BATCH_WITHIN_MS[kind]);
  }

  flush(isReconnect = false): void {
    const socket = this.#socket;
    if (!socket || !this.#isOpen) return;
    for (const message of this.options.preface?.(isReconnect) ?? []) this.#send(message);
    while (socket.bufferedAmount < MOST_BUFFERED_BYTES) {
      const batch = this.options.outbox.nextBatch();
      if (!batch) return;
      socket.send(batch);
    }
    this.flushSoon();
  }

  #send(message: Inbound): void {
    if (this.#isOpen) this.#socket?.send(JSON.stringify(message));
  }

  #receive(message: Outbound): void {
    if (message.type === 'welcome') {
      this.#failures = 0;
      this.options.onWelcome?.(message.pass);
    } else if (message.type === 'ack') this.options.outbox.acknowledge(message.document, message.n);
    else if (message.type === 'command') void this.#answer(message);
    else if (message.type === 'notice') void this.#run(message);
  }

  /** A command that comes again after a reconnect gets its first answer. */
  async #answer(command: Command): Promise<void> {
    const reply = this.#replies.get(command.id) ?? this.#run(command);
    this.#replies.set(command.id, reply);
    if (this.#replies.size > REMEMBERED_COMMANDS) this.#replies.delete(this.#replies.keys().next().value ?? '');
    const answer = await reply;
    this.flush();
    this.#send({ type: 'reply', id: command.id, ...answer });
  }

  async #run({ name, args }: Command | Notice): Promise<Answer> {
    try {
      const handler = this.options.handlers[name] as ((args: unknown) => unknown) | undefined;
      if (!handler) throw new Refusal('unsupported', `This kind of session cannot answer "${name}".`);
      return { result: await handler(args) };
    } catch (error) {
      if (error instanceof Refusal)
        return { error: { code: error.code, message: error.message, details: error.details } };
      return { error: { code: 'failed', message: `The SDK could not carry out "${name}".`, details: String(error) } };
    }
  }
}
