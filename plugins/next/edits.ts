import type { Socket } from 'node:net';
import { watchSource } from '../../adapters/source-watcher.ts';
import type { Relay } from '../host/relay.ts';

/** Next says nothing about an edit to a file that no page uses, so commands wait this long for its word. */
const NOTICE_LIMIT_MS = 1500;
/** Once Next has begun to build, a page will answer, but webpack may keep this process too busy to hear it. */
const ANSWER_LIMIT_MS = 30_000;

/** Counts edits to the source, and holds the daemon's commands after each until a page has heard of it. */
export class Edits {
  count = 0;
  #timer: NodeJS.Timeout | undefined;
  #release: (() => void) | undefined;

  constructor(relay: Relay, root: string) {
    watchSource(root, () => {
      this.count++;
      this.#release ??= relay.hold();
      this.#expireIn(NOTICE_LIMIT_MS);
    });
  }

  get isFresh(): boolean {
    return this.#timer !== undefined;
  }

  /** Listens to what Next tells a page on its hot-update socket. */
  overhear(socket: Socket): void {
    socket.write = new Proxy(socket.write, {
      apply: (write, receiver, args) => {
        if (this.#release && String(args[0]).includes('"building"')) this.#expireIn(ANSWER_LIMIT_MS);
        return Reflect.apply(write, receiver, args);
      },
    });
  }

  /** A page holds its commands now. The edit stays fresh a little longer, for the other tabs. */
  heard(): void {
    if (this.#release) this.#expireIn(NOTICE_LIMIT_MS);
    this.#endHold();
  }

  #endHold(): void {
    this.#release?.();
    this.#release = undefined;
  }

  #expireIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#endHold();
    }, ms).unref();
  }
}
