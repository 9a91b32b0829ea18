import type { IncomingMessage } from 'node:http';
import { connect, type Socket } from 'node:net';
import { reportKey } from '../../adapters/credentials.ts';
import { ensureDaemon, runningDaemon } from '../../adapters/daemon-client.ts';
import { noteRefusal } from '../../adapters/dev-server-notes.ts';
import { SOCKET_PATH } from '../../schema/constants.ts';
import { messageOf } from '../../schema/user-error.ts';
import { refusalOf } from './admission.ts';

export interface RelayOptions {
  root: string;
  port?: number;
  warn(message: string): void;
}

const FORWARDED_HEADER = /^(sec-websocket-.*|origin|user-agent)$/;

const refuse = (page: Socket, status: string) => void page.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`);

function handshake({ headers }: IncomingMessage, port: number, key: string): string {
  const forwarded = Object.entries(headers).filter(([name]) => FORWARDED_HEADER.test(name));
  return [
    `GET ${SOCKET_PATH}?key=${key} HTTP/1.1`,
    `Host: 127.0.0.1:${port}`,
    'Connection: Upgrade',
    'Upgrade: websocket',
    ...forwarded.map(([name, value]) => `${name}: ${String(value)}`),
    '\r\n',
  ].join('\r\n');
}

/** Joins a page's socket to the daemon's, byte for byte, so that the page needs neither a port nor a key. */
export class Relay {
  /** The last chance to place a hold before what the daemon has sent reaches the pages. */
  beforeCommands: (() => void) | undefined;
  readonly #options: RelayOptions;
  readonly #pages = new Set<Socket>();
  readonly #waiting: (() => void)[] = [];
  #holds = 0;
  #lastWarning = '';

  constructor(options: RelayOptions) {
    this.#options = options;
  }

  accept(request: IncomingMessage, page: Socket, head: Buffer): void {
    this.#pages.add(page);
    page.on('error', () => page.destroy()).on('close', () => this.#pages.delete(page));
    this.#join(request, page, head).catch((error: unknown) => {
      // The page dials again and again, and one line is enough.
      const warning = messageOf(error);
      if (warning !== this.#lastWarning) this.#options.warn(warning);
      this.#lastWarning = warning;
      refuse(page, '503 Service Unavailable');
    });
  }

  /** Keeps the daemon's commands from all pages until the returned function is called, once. */
  hold(): () => void {
    this.#holds++;
    return () => {
      this.#holds--;
      this.#deliver();
    };
  }

  close(): void {
    for (const page of this.#pages) page.destroy();
  }

  readonly #deliver = () => {
    if (this.#holds === 0) for (const send of this.#waiting.splice(0)) send();
  };

  async #join(request: IncomingMessage, page: Socket, head: Buffer): Promise<void> {
    const { root, port } = this.#options;
    const refusal = await refusalOf(request, root);
    if (refusal) {
      noteRefusal(root, refusal);
      return refuse(page, '403 Forbidden');
    }
    // A page that only dials again must not undo `reticle stop`.
    const isFresh = /[?&]fresh=1(&|$)/.test(request.url ?? '');
    const info = isFresh ? await ensureDaemon(root, { port }) : runningDaemon(root);
    if (!info || page.destroyed) return refuse(page, '503 Service Unavailable');

    const opening = handshake(request, info.port, reportKey(root));
    const daemon = connect({ port: info.port, host: '127.0.0.1', noDelay: true });
    daemon.write(opening, 'latin1');
    daemon.write(head);
    page.setNoDelay(true).setTimeout(0).pipe(daemon);
    // Waiting for the end of this turn lets a file event that is already due place its hold first.
    const inTurn = (send: () => void) => {
      if (this.#waiting.push(send) > 1) return;
      this.beforeCommands?.();
      setImmediate(this.#deliver);
    };
    daemon.on('data', (chunk) => inTurn(() => page.write(chunk)));
    daemon.on('error', () => daemon.destroy()).on('close', () => inTurn(() => page.end()));
    page.on('close', () => daemon.end());
  }
}
