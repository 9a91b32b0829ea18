// Values that are hidden wherever they turn up: what was typed into a secret field, and tokens seen under their name.
import { escapeRegExp, normalize } from '../../schema/matching.ts';
import { groupBy } from '../lists.ts';
import { originsIn, unescapeOnce } from './escapes.ts';
import { MARK, type Hide } from './marks.ts';

/** Each origin has its own room, so that a stream of tokens cannot push a password out. */
const MOST_SECRETS = { typed: 500, seen: 100 };
/** Shorter values are everywhere in ordinary text. Under a secret name they are hidden all the same. */
const LEAST_CHARS = 4;
/** A shorter secret is hidden only as a whole word, so that "test" leaves "latest" alone. */
const LEAST_EMBEDDED_CHARS = 8;
/** How much of a secret's start must stand before a cut, to be taken for it. */
const LEAST_CUT_CHARS = 6;
/** Escapes come in layers, as in JSON inside JSON inside a URL. */
const MOST_LAYERS = 3;
/** Hiding these would give them away, and take the name from before the next secret. */
const NAME_OF_SECRETS = /^(pass|password|secret|token)$/i;

export const canBeLookedFor = (secret: string): boolean =>
  secret.length >= LEAST_CHARS && !NAME_OF_SECRETS.test(secret);

interface Spelling {
  text: string;
  mark: string;
}

interface Find {
  start: number;
  end: number;
  mark: string;
}

export class KnownSecrets {
  /** Oldest first. */
  readonly #known = { typed: new Map<string, Spelling[]>(), seen: new Map<string, Spelling[]>() };
  /** The spellings by their first characters, longest first, and a pattern for those beginnings. */
  #index: { byHead: Map<string, Spelling[]>; heads: RegExp } | undefined;

  constructor(private readonly hide: Hide) {}

  /** Returns whether any of them is new. */
  add(origin: keyof typeof MOST_SECRETS, secrets: string[]): boolean {
    const known = this.#known[origin];
    const taken = secrets.filter(canBeLookedFor).slice(-MOST_SECRETS[origin]);
    const hasNew = taken.some((secret) => !known.has(secret));
    for (const secret of taken) {
      const spellings = known.get(secret) ?? this.#spellingsOf(secret);
      known.delete(secret);
      known.set(secret, spellings);
    }
    if (!hasNew) return false;
    for (const oldest of [...known.keys()].slice(0, -MOST_SECRETS[origin])) known.delete(oldest);
    this.#index = undefined;
    return true;
  }

  wasTyped(text: string): boolean {
    return this.#known.typed.has(text);
  }

  isIn(text: string): boolean {
    return this.#find(text, MOST_LAYERS).length > 0;
  }

  hideIn(text: string): string {
    let hidden = '';
    let done = 0;
    const finds = this.#find(text, MOST_LAYERS).sort((one, other) => one.start - other.start || other.end - one.end);
    for (const { start, end, mark } of finds) {
      if (end <= done) continue;
      hidden += text.slice(done, start) + mark;
      done = end;
    }
    return hidden + text.slice(done);
  }

  #spellingsOf(secret: string): Spelling[] {
    const mark = this.hide(secret);
    // The DOM's text is reported in the normal form. What looks like an escape in a secret is undone with the real ones.
    const plain = [...new Set([secret, normalize(secret), unescapeOnce(secret)])].map((text) => ({ text, mark }));
    // `btoa` takes only Latin-1, so apps often escape a text first.
    const encoded = [...new Set([secret, encodeURIComponent(Buffer.from(secret).toString())].flatMap(inBase64))].map(
      (text) => ({ text, mark: this.hide(text) }),
    );
    return [...plain, ...encoded].filter(({ text }) => text.trim().length >= LEAST_CHARS);
  }

  #buildIndex() {
    const spellings = [...this.#known.typed.values(), ...this.#known.seen.values()].flat();
    spellings.sort((one, other) => other.text.length - one.text.length);
    const byHead = groupBy(spellings, ({ text }) => text.slice(0, LEAST_CHARS));
    // Marks are matched so that no secret is looked for inside one.
    return { byHead, heads: new RegExp([MARK, ...[...byHead.keys()].map(escapeRegExp)].join('|'), 'g') };
  }

  #find(text: string, layers: number): Find[] {
    const { byHead, heads } = (this.#index ??= this.#buildIndex());
    if (byHead.size === 0) return [];
    const finds: Find[] = [];
    for (let head = heads.exec(text); head; head = heads.exec(text)) {
      const candidates = byHead.get(head[0]);
      if (!candidates) continue;
      const find = wholeAt(text, head.index, candidates) ?? cutAt(text, head.index, candidates);
      if (find) finds.push(find);
      heads.lastIndex = find?.end ?? head.index + 1;
    }

    const unescaped = layers > 0 ? unescapeOnce(text) : text;
    const inner = unescaped === text ? [] : this.#find(unescaped, layers - 1);
    if (inner.length === 0) return finds;
    const origins = originsIn(text);
    return finds.concat(
      inner.map(({ start, end, mark }) => ({ start: origins[start] ?? 0, end: origins[end] ?? 0, mark })),
    );
  }
}

function wholeAt(text: string, start: number, candidates: Spelling[]): Find | undefined {
  const standsAlone = (end: number) => !/[A-Za-z\d]/.test(text.charAt(start - 1) + text.charAt(end));
  const found = candidates.find(
    ({ text: secret }) =>
      text.startsWith(secret, start) && (secret.length >= LEAST_EMBEDDED_CHARS || standsAlone(start + secret.length)),
  );
  return found && { start, end: start + found.text.length, mark: found.mark };
}

/** A page shortens long texts before the daemon sees them, and may cut a secret in two. */
function cutAt(text: string, start: number, candidates: Spelling[]): Find | undefined {
  for (const { text: secret } of candidates) {
    let shared = LEAST_CHARS;
    while (shared < secret.length && text[start + shared] === secret[shared]) shared++;
    if (shared >= LEAST_CUT_CHARS && text[start + shared] === '…')
      return { start, end: start + shared, mark: '[REDACTED]' };
  }
  return undefined;
}

/** Inside a base64 text, a secret can start at three offsets within a group of bytes. */
function inBase64(secret: string): string[] {
  if (secret.length < LEAST_EMBEDDED_CHARS) return [];
  return [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.from(' '.repeat(offset) + secret);
    // A digit holds six bits. Those at either end depend on the neighbouring bytes too.
    const own = (digits: string) => digits.slice(Math.ceil((offset * 8) / 6), Math.floor((bytes.length * 8) / 6));
    return [own(bytes.toString('base64')), own(bytes.toString('base64url'))];
  });
}
