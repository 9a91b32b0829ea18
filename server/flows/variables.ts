// `{{secret.NAME}}`, `{{unique}}` and remembered ids: what a flow leaves open until it runs.
import { escapeRegExp, isRecord } from '../../schema/matching.ts';

const VARIABLE = /\{\{([\w.]+)\}\}/g;

export type Variables = Map<string, unknown>;
type Leaf = string | number;

/** Maps every string and number of a JSON value. `key` is the nearest field name, and `holder` its object. */
export function mapLeaves<T>(
  value: T,
  map: (leaf: Leaf, key: string, holder: Record<string, unknown>) => unknown,
  key = '',
  holder: Record<string, unknown> = {},
): T {
  if (typeof value === 'string' || typeof value === 'number') return map(value, key, holder) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapLeaves(item, map, key, holder)) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, mapLeaves(item, map, name, value)]),
  ) as T;
}

export const mapStrings = <T>(value: T, map: (text: string, key: string) => unknown): T =>
  mapLeaves(value, (leaf, key) => (typeof leaf === 'string' ? map(leaf, key) : leaf));

/** Fields of a claim that hold an app's data, where a variable keeps the type of its value. */
export const PATTERN_FIELDS = new Set(['equals', 'dataMatches', 'requestMatches', 'responseMatches']);

/** Text in braces that names no variable stays as it is. */
export function fill<T>(value: T, variables: Variables, isPattern = false): T {
  if (Array.isArray(value)) return value.map((item: unknown) => fill(item, variables, isPattern)) as T;
  if (isRecord(value)) {
    const fields = Object.entries(value).map(([key, item]) => [
      key,
      fill(item, variables, isPattern || PATTERN_FIELDS.has(key)),
    ]);
    return Object.fromEntries(fields) as T;
  }
  if (typeof value !== 'string') return value;
  const whole = isPattern ? variables.get(/^\{\{([\w.]+)\}\}$/.exec(value)?.[1] ?? '') : undefined;
  const textOf = (found: string, name: string) => (variables.has(name) ? String(variables.get(name)) : found);
  return (whole ?? value.replace(VARIABLE, textOf)) as T;
}

export const secretNamesIn = (value: unknown): string[] => [
  ...new Set([...JSON.stringify(value).matchAll(/\{\{secret\.(\w+)\}\}/g)].map(([, name = '']) => name)),
];

/** A shorter id is looked for only where an id would stand: under such a key, or as in `/7`, `#7`, `row-7`, `id=7`. */
export const UNMISTAKABLE_CHARS = 8;

export function patternOf(value: string | number): RegExp {
  const text = escapeRegExp(String(value));
  return new RegExp(
    String(value).length >= UNMISTAKABLE_CHARS
      ? text
      : String.raw`(?<=[/#]|[a-z][-_]|[iI][dD]"?[=:])${text}(?![\w-]|\.\d)`,
    'g',
  );
}

/** Puts the variables back where this run's values stand. */
export const unfill = <T>(shape: T, variables: Variables): T =>
  mapStrings(shape, (text, key) =>
    [...variables].reduce((result, [name, value]) => {
      if (key === 'source' || key === 'role') return result;
      return result.replaceAll(name.startsWith('step') ? patternOf(String(value)) : String(value), `{{${name}}}`);
    }, text),
  );
