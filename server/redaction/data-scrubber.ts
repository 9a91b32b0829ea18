// Hides the secrets in an app's own data: its values, and the texts that may hold more data.
import { unescape } from 'node:querystring';
import { isRecord, parseJson } from '../../schema/matching.ts';
import { groupBy } from '../lists.ts';
import { hideNested } from './json-fragments.ts';
import type { KnownSecrets } from './known-secrets.ts';
import { mapChildren, MOST_DEPTH } from './map-children.ts';
import { HOLDS_NOTHING, MARK, type Hide } from './marks.ts';
import { NamedValues } from './named-values.ts';
import type { SecretNames, Secrecy } from './secret-names.ts';
import { hideShapes, looksRandom, SHAPE_HINT } from './secret-shapes.ts';

const PLAIN_KEY = /^([A-Za-z_$]{1,32}|\d{1,12})$/;
/** An encoded separator: the text has a URL, JSON or a header inside a URL. */
const ENCODED_STRUCTURE = /%(2[025F]|3[AD])/i;
const URL_COMPONENT = /[\w.~%+*!-]{8,}/g;
const BETWEEN_MARKS = new RegExp(`(${MARK})`);
/** A number that JavaScript would round, or a string, so that the digits in one are passed over. */
const LONG_NUMBER = /"(?:[^"\\]|\\.)*"|(?<![\d.])\d{16,}(?![\d.eE])/g;
const TOKEN = /^[\w.~+/=|-]{1,4096}$/;
const LEAST_CARD_NUMBER = 1e14;

export class DataScrubber {
  readonly #named: NamedValues;
  readonly #hint: RegExp;
  /** Tokens that have been met under their names, for the caller to take. */
  readonly credentials: string[] = [];

  constructor(
    readonly names: SecretNames,
    private readonly known: KnownSecrets,
    private readonly hide: Hide,
  ) {
    this.#named = new NamedValues(names, (name, secret) => {
      this.#meet(name, secret);
      return hide(secret);
    });
    this.#hint = new RegExp(String.raw`${names.hint}|${SHAPE_HINT}|\\u|%`, 'i');
  }

  value(value: unknown, secrecy: Secrecy, depth: number, isInList = false): unknown {
    if (typeof value === 'number') return this.#number(value, secrecy);
    if (typeof value === 'string') {
      const isWhole = secrecy === 'all' || (secrecy === 'text' && !/^[[{]/.test(value));
      return isWhole && !HOLDS_NOTHING.test(value) ? this.hide(value) : this.text(value, depth);
    }
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MOST_DEPTH) return '[REDACTED]';
    const inherited = secrecy === 'all' || Array.isArray(value) ? secrecy : undefined;
    const scrubbed = mapChildren(value, (child, key) => {
      const name = nameOfChild(value, key, isInList);
      const own = this.names.secrecyOf(name);
      if (own && typeof child === 'string') this.#meet(name, child);
      return this.value(child, inherited ?? own, depth + 1, Array.isArray(value));
    });
    return isRecord(scrubbed) ? this.#keys(scrubbed, depth) : scrubbed;
  }

  text(text: string, depth: number): string {
    if (depth > MOST_DEPTH) return '[REDACTED]';
    if (!this.#hint.test(text) && !this.known.isIn(text)) return text;
    const json = this.#json(text, depth);
    if (json !== undefined) return json;
    const unknown = this.known.hideIn(hideNested(text, this.names, this.hide));
    const unnamed = this.#named.hideIn(hideShapes(unknown, this.hide));
    return this.#urlComponents(unnamed, depth);
  }

  #meet(name: string, value: string): void {
    if (TOKEN.test(value) && looksRandom(value) && this.names.isCredential(name)) this.credentials.push(value);
  }

  /** JSON is scrubbed as data, so that it stays JSON. Gives nothing for any other text. */
  #json(text: string, depth: number): string | undefined {
    const parsed = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
    if (parsed === undefined) return undefined;
    const scrubbed = this.value(parsed, undefined, depth + 1);
    return scrubbed === parsed ? text : withNumbersOf(text, JSON.stringify(scrubbed));
  }

  #urlComponents(text: string, depth: number): string {
    if (!ENCODED_STRUCTURE.test(text)) return text;
    return text.replace(URL_COMPONENT, (component) => {
      if (!ENCODED_STRUCTURE.test(component)) return component;
      const decoded = unescape(component);
      // Text can be encoded any number of times, and each layer is a pass over all of it.
      const scrubbed = this.text(decoded, depth + MOST_DEPTH / 10);
      if (scrubbed === decoded) return component;
      const parts = scrubbed.split(BETWEEN_MARKS);
      return parts
        .map((part, index) => (index % 2 === 0 ? encodeURIComponent(Buffer.from(part).toString()) : part))
        .join('');
    });
  }

  #number(value: number, secrecy: Secrecy): unknown {
    const digits = String(value);
    if (secrecy === 'all' || this.known.wasTyped(digits)) return this.hide(digits);
    const scrubbed = value < LEAST_CARD_NUMBER ? digits : hideShapes(digits, this.hide);
    return scrubbed === digits ? value : scrubbed;
  }

  /** A cache may be keyed by a token, or by a URL that holds one. */
  #keys(record: Record<string, unknown>, depth: number): object {
    const scrub = (key: string) => (PLAIN_KEY.test(key) ? key : this.text(key, depth + 1));
    if (Object.keys(record).every((key) => key === scrub(key))) return record;
    return Object.fromEntries(Object.entries(record).map(([key, child]) => [scrub(key), child]));
  }
}

/** Forms, header lists and maps name a value beside it: `{ name: 'password', value: … }` or `[['password', …]]`. */
function nameOfChild(parent: object, key: string, isInList: boolean): string {
  const isEntry = isInList && Array.isArray(parent) && parent.length === 2 && key === '1';
  const label = isEntry ? parent[0] : isRecord(parent) && key === 'value' && (parent.name ?? parent.key);
  return typeof label === 'string' ? label : key;
}

/** Gives the long numbers of `rewritten` back the digits that they have in `original`. */
function withNumbersOf(original: string, rewritten: string): string {
  if (!/\d{16}/.test(rewritten)) return rewritten;
  const numbers = (original.match(LONG_NUMBER) ?? []).filter((digits) => !digits.startsWith('"'));
  const exact = groupBy(numbers.reverse(), (digits) => String(Number(digits)));
  return rewritten.replace(LONG_NUMBER, (rounded) => exact.get(rounded)?.pop() ?? rounded);
}
