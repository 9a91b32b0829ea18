import { createHmac } from 'node:crypto';
import { isRecord, parseJson } from '../../schema/matching.ts';
import type { RedactionRules } from '../../schema/wire.ts';
import { DataScrubber } from './data-scrubber.ts';
import { canBeLookedFor, KnownSecrets } from './known-secrets.ts';
import { mapChildren, MOST_DEPTH } from './map-children.ts';
import type { SealedSecrets } from './sealed-secrets.ts';
import { SecretNames } from './secret-names.ts';

const fields = (names: string) => new Set(names.split(/\s+/));

/** Fields of Reticle's own shapes that hold an app's data, whose keys may name secrets. */
const PAYLOADS = fields('data value stores attrs equals matches dataMatches requestMatches responseMatches');
/** Fields that hold Reticle's own words and ids. A password that happens to be "click" must not alter them. */
const STRUCTURE = fields(`id window actions kind action mode method via level area state role testid source failedAt
  calledFrom ref store verified grade because advice next types map pngBase64 flow flowHash purpose outcome commit
  covered sessionId fileHashes localHashes globs executables secretMarks baseline`);

/** Replaces each secret by a mark with a keyed hash, so that equal secrets stay equal and nothing else can be told. */
export class Redactor {
  readonly #hide = (secret: string) =>
    `[REDACTED:${createHmac('sha256', this.key).update(secret).digest('hex').slice(0, 10)}]`;
  readonly #known = new KnownSecrets(this.#hide);
  readonly #ofPages = { keys: new Set<string>(), allow: new Set<string>() };
  #ofProject: RedactionRules = {};
  #data = this.#scrubber();

  constructor(
    private readonly key: string,
    private readonly sealed?: SealedSecrets,
  ) {
    this.#known.add('typed', sealed?.secrets ?? []);
  }

  /** The rules of `.reticle.json`, in place of its earlier ones. */
  setRules(rules: RedactionRules = {}): void {
    if (JSON.stringify(rules) === JSON.stringify(this.#ofProject)) return;
    this.#ofProject = rules;
    this.#data = this.#scrubber();
  }

  /** The rules of a page, beside those of every other. */
  addRules({ keys = [], allow = [] }: RedactionRules): void {
    for (const name of keys) this.#ofPages.keys.add(name);
    for (const name of allow) this.#ofPages.allow.add(name);
    this.#data = this.#scrubber();
  }

  /** Values that were typed into secret fields are masked wherever they appear from now on. */
  learn(...secrets: string[]): void {
    this.#known.add('typed', secrets);
    this.sealed?.keep(secrets.filter(canBeLookedFor));
  }

  /** Takes any of Reticle's shapes: an event's data, a claim, a page's reply. The input is not changed. */
  redact<T>(shape: T): T {
    const redacted = this.#shape(shape, 0);
    const met = this.#data.credentials.splice(0);
    // A token may stand in it under an ordinary name, before the name that gave it away.
    return (met.length > 0 && this.#known.add('seen', met) ? this.#shape(shape, 0) : redacted) as T;
  }

  #scrubber(): DataScrubber {
    const { keys = [], allow = [] } = this.#ofProject;
    const rules = { keys: [...keys, ...this.#ofPages.keys], allow: [...allow, ...this.#ofPages.allow] };
    return new DataScrubber(new SecretNames(rules), this.#known, this.#hide);
  }

  #shape(shape: unknown, depth: number): unknown {
    if (typeof shape === 'string') return this.#data.text(shape, depth);
    if (typeof shape !== 'object' || shape === null) return shape;
    if (depth > MOST_DEPTH) return '[REDACTED]';
    const { secret, bodyNames, path, key: storageKey } = shape as Record<string, unknown>;
    return mapChildren(shape, (child, key) => {
      if (STRUCTURE.has(key) && (!isRecord(child) || key === 'map')) return child;
      if (key === 'args' && secret === true && isRecord(child)) return this.#secretArgs(child, depth);
      if (key === 'bodyNames') return undefined;
      if (key === 'body' && typeof child === 'string' && Array.isArray(bodyNames))
        return this.#namedBody(child, bodyNames, depth);
      if (!PAYLOADS.has(key)) return this.#shape(child, depth + 1);
      return this.#data.value(child, this.#data.names.secrecyOfPath(path ?? storageKey), depth + 1);
    });
  }

  /** The Enter after a password is no part of it, and a replay must still press it. */
  #secretArgs(args: object, depth: number): object {
    const hide = (typed: unknown) => this.#data.value(typed, 'all', depth);
    return mapChildren(args, (arg, name) => {
      if (!['value', 'text', 'key'].includes(name)) return arg;
      return typeof arg === 'string' ? arg.replace(/[^\r\n]+/g, (line) => String(hide(line))) : hide(arg);
    });
  }

  #namedBody(body: string, names: unknown[], depth: number): string {
    const secrecy = names.map((name) => this.#data.names.secrecyOfPath(name)).find(Boolean);
    if (!secrecy) return this.#data.text(body, depth);
    const parsed = parseJson(body);
    return parsed === undefined ? this.#hide(body) : JSON.stringify(this.#data.value(parsed, secrecy, depth + 1));
  }
}
