import { randomUUID } from 'node:crypto';
import { commands, type CommandArgs, type CommandName, type CommandResult } from '../../schema/commands.ts';
import type { Mock } from '../../schema/conditions.ts';
import { UserError } from '../../schema/user-error.ts';
import { conforms } from '../../schema/validation.ts';
import type { Answer, Command, Hello, Notice, Outbound, Reply, SessionKind, Status } from '../../schema/wire.ts';

export interface Peer {
  send(message: Outbound): void;
  close(): void;
}

/** A subject's refusal of a command. */
export class Refused extends UserError {
  constructor(
    readonly code: string,
    message: string,
    details?: unknown,
  ) {
    super(message, details);
  }
}

const ANSWER_WAIT_MS = 15_000;

const NOTICE_DELAY_MS = 25;

/** The random tail of a UUID, which Node draws from a buffer and so makes fastest. */
export const newId = (): string => randomUUID().slice(-12);

/** One tab or process. It outlives its socket: a command waits for the next connection, and is sent again on it. */
export class Session {
  document = '';
  lastSeenAt = Date.now();
  lastAskedAt = Date.now();
  /** As they were given: the log's copy is redacted. */
  mocks: Mock[] = [];
  /** The time at which its clock stands, if that is frozen. */
  frozenAt: number | undefined;
  #peer: Peer | undefined;
  #hasEnded = false;
  readonly #notices: Notice[] = [];
  readonly #waiting = new Map<string, { command: Command; settle(reply: Answer): void }>();

  constructor(
    readonly id: string,
    public kind: SessionKind,
    public status: Status,
  ) {}

  get isConnected(): boolean {
    return this.#peer !== undefined;
  }

  attach(peer: Peer, { document, status, kind, lastAction }: Hello): void {
    const isNewDocument = document !== this.document;
    const previous = this.#peer;
    Object.assign(this, { document, status, kind });
    this.#peer = peer;
    previous?.close();
    this.#sendNotices();
    for (const { command, settle } of this.#waiting.values()) {
      // The last document began this action and left before it could answer. The same document would answer from memory.
      const wasPerformed =
        isNewDocument && lastAction !== undefined && (command.args as { id?: string }).id === lastAction;
      if (wasPerformed) settle({ result: {} });
      else peer.send(command);
    }
  }

  /** Returns whether that was the current connection. */
  detach(peer: Peer): boolean {
    if (this.#peer !== peer) return false;
    this.#peer = undefined;
    return true;
  }

  /** Its socket may not have reported the close yet. */
  end(): void {
    this.#peer = undefined;
    this.#hasEnded = true;
    for (const { settle } of this.#waiting.values())
      settle({ error: { code: 'gone', message: `Session ${this.id} has closed.` } });
  }

  receive({ id, ...reply }: Reply): void {
    this.#waiting.get(id)?.settle(reply);
  }

  send<Name extends CommandName>(
    name: Name,
    args: CommandArgs<Name>,
    waitMs = ANSWER_WAIT_MS,
  ): Promise<CommandResult<Name>> {
    this.lastAskedAt = Date.now();
    const command: Command = { type: 'command', id: newId(), name, args };
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: Answer) => {
        clearTimeout(timer);
        this.#waiting.delete(command.id);
        if (error) reject(new Refused(error.code, error.message, error.details));
        else if (conforms(commands[name].result, result)) resolve(result as CommandResult<Name>);
        else reject(new Refused('failed', `The session's answer to "${name}" is malformed.`));
      };
      const message = `Session ${this.id} did not answer in ${waitMs} ms: it may be frozen, paused in a debugger or gone.`;
      const timer = setTimeout(() => settle({ error: { code: 'gone', message } }), waitMs);
      this.#waiting.set(command.id, { command, settle });
      if (this.#hasEnded) this.end();
      this.#sendNotices();
      this.#peer?.send(command);
    });
  }

  /** Sends a command that needs no answer: soon, or just before the next one. So it delays no reply to an agent. */
  tell<Name extends CommandName>(name: Name, args: CommandArgs<Name>): void {
    if (this.#notices.push({ type: 'notice', name, args }) === 1)
      setTimeout(() => this.#sendNotices(), NOTICE_DELAY_MS).unref();
  }

  #sendNotices(): void {
    if (this.#peer) for (const notice of this.#notices.splice(0)) this.#peer.send(notice);
  }
}
