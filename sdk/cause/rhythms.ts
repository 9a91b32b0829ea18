import { native } from '../native.ts';

const MOST_KINDS = 200;
const SLACK_MS = 500;

/** Tells a feed from an answer, by when each kind of message has come unasked. */
export class Rhythms {
  readonly #kinds = new Map<string, { at: number; until: number }>();

  /** Whether the next of this kind is about due. */
  isFeed(like: string): boolean {
    return native.now() < (this.#kinds.get(like)?.until ?? 0);
  }

  /** Whether this kind has come before, but not since `askedAt`. Such a message starts no rhythm. */
  isFirstSince(like: string, askedAt: number): boolean {
    const last = this.#kinds.get(like);
    if (!last || last.at > askedAt) return false;
    last.at = native.now();
    return true;
  }

  /** Returns whether this kind has come before. */
  note(like: string): boolean {
    const [last, at] = [this.#kinds.get(like), native.now()];
    if (this.#kinds.size >= MOST_KINDS) this.#kinds.clear();
    this.#kinds.set(like, { at, until: last ? at + 2 * (at - last.at) + SLACK_MS : 0 });
    return last !== undefined;
  }
}
