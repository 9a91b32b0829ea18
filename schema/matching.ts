// How a claim's patterns meet values. The page runs this on whole values and the evaluator on logged ones.

/** Kleene's three values; `undefined` is unknown. */
export type Truth = boolean | undefined;

export const all = (truths: Truth[]): Truth =>
  truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
export const any = (truths: Truth[]): Truth =>
  truths.includes(true) ? true : truths.includes(undefined) ? undefined : false;
export const negate = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

/** Ends a shortened string, stands as the last item of a shortened list, or under `CUT_KEY` in a shortened object. */
export const cutMark = (left: number): string => `…[cut ${left}]`;
export const CUT_KEY = '…';
const CUT = /…\[cut (\d+)\]$/;
const ONLY_CUT = /^…\[cut \d+\]$/;
const REDACTED = /\[REDACTED(?::\w+)?\]/;
const ONLY_HASH = /^\[REDACTED:\w+\]$/;

const LONGEST_CUT_MARK = 24;

/** A text that was cut before keeps one mark, which counts all that is missing. */
export function cut(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const [mark = '', missing = 0] = CUT.exec(text.slice(-LONGEST_CUT_MARK)) ?? [];
  const over = text.length - mark.length - chars;
  return over > 0 ? text.slice(0, chars) + cutMark(over + Number(missing)) : text;
}

export const isCut = (text: string): boolean => CUT.test(text.slice(-LONGEST_CUT_MARK));
export const isRedacted = (text: string): boolean => REDACTED.test(text);
const isObscured = (value: unknown): boolean => typeof value === 'string' && (isCut(value) || isRedacted(value));

export const normalize = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[\u00ad\u200b\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** One level of a live value, as JSON would hold it. */
export function asData(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [String(key), item]));
  if (value instanceof Set) return [...value];
  return 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : value;
}

/** A miss is unknown when the hidden part of the text could hold the needle. */
export function contains(text: string, needle: string): Truth {
  if (!isObscured(text)) return text.includes(needle);
  const visible = isRedacted(needle) ? text : text.replace(new RegExp(REDACTED, 'g'), '\0').replace(CUT, '');
  return visible.includes(needle) || undefined;
}

function withoutCut(list: unknown[]): { items: unknown[]; left: number } {
  const last = list.at(-1);
  if (typeof last !== 'string' || !ONLY_CUT.test(last)) return { items: list, left: 0 };
  return { items: list.slice(0, -1), left: Number(/\d+/.exec(last)) };
}

const comparing =
  (holds: (value: number | string, bound: number | string) => boolean) =>
  (value: unknown, bound: unknown): Truth => {
    if (isObscured(value) || isObscured(bound)) return undefined;
    if (typeof bound === 'string' && typeof value === 'string') return holds(value, bound);
    return typeof bound === 'number' && typeof value === 'number' && holds(value, bound);
  };

export const OPERATORS: Record<string, (value: unknown, operand: unknown) => Truth> = {
  $gt: comparing((value, bound) => value > bound),
  $gte: comparing((value, bound) => value >= bound),
  $lt: comparing((value, bound) => value < bound),
  $lte: comparing((value, bound) => value <= bound),
  $contains(value, part) {
    if (typeof value === 'string') return contains(value, String(part));
    if (!Array.isArray(value)) return false;
    const { items, left } = withoutCut(value);
    return any([...items.map((item) => match(item, part, true)), left > 0 ? undefined : false]);
  },
  $length(value, length) {
    if (isObscured(value)) return undefined;
    if (typeof value === 'string') return match(value.length, length, false);
    if (isRecord(value)) return CUT_KEY in value ? undefined : match(Object.keys(value).length, length, false);
    if (!Array.isArray(value)) return false;
    const { items, left } = withoutCut(value);
    return match(items.length + left, length, false);
  },
};

/** With `partial`, keys that the pattern does not name are ignored. */
export function match(live: unknown, pattern: unknown, partial: boolean): Truth {
  const value = asData(live);
  if (pattern === '*') return value !== undefined;
  if (typeof value === 'string' && ONLY_CUT.test(value)) return undefined;
  if (Array.isArray(pattern)) {
    if (!Array.isArray(value)) return isObscured(value) ? undefined : false;
    const { items, left } = withoutCut(value);
    if (items.length + left !== pattern.length) return false;
    return all(pattern.map((part, index) => (index < items.length ? match(items[index], part, partial) : undefined)));
  }
  if (isRecord(pattern)) return matchRecord(value, pattern, partial);
  if (typeof value === 'string' && isCut(value)) return undefined;
  if (value === pattern) return true;
  if (value === undefined || [value, pattern].every((side) => typeof side === 'string' && ONLY_HASH.test(side)))
    return false;
  return isObscured(value) || isObscured(pattern) ? undefined : false;
}

/** A getter of a class counts; what every object inherits does not. */
const fieldOf = (record: Record<string, unknown>, key: string): unknown =>
  key in Object.prototype && !Object.hasOwn(record, key) ? undefined : record[key];

function matchRecord(value: unknown, pattern: Record<string, unknown>, partial: boolean): Truth {
  const entries = Object.entries(pattern);
  if (entries.length > 0 && entries.every(([key]) => Object.hasOwn(OPERATORS, key))) {
    return all(entries.map(([key, operand]) => OPERATORS[key]?.(value, operand)));
  }
  if (!isRecord(value)) return isObscured(value) ? undefined : false;
  const shortened = CUT_KEY in value;
  const truths = entries.map(([key, part]) =>
    shortened && !(key in value) ? undefined : match(fieldOf(value, key), part, partial),
  );
  if (partial) return all(truths);
  const hasOtherKey = Object.keys(value).some(
    (key) => key !== CUT_KEY && !Object.hasOwn(pattern, key) && value[key] !== undefined,
  );
  return all([...truths, !hasOtherKey && (shortened ? undefined : true)]);
}

export const matches = (value: unknown, pattern: unknown): boolean => match(value, pattern, false) === true;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);
