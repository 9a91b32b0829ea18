import { LIMITS } from '../schema/constants.ts';
import { asData, cut, CUT_KEY, cutMark, parseJson } from '../schema/matching.ts';

export interface Budget {
  chars?: number;
  depth?: number;
}

export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** True for an error from any frame. */
export const isError = (value: unknown): value is Error =>
  value instanceof Error || ['Error', 'DOMException'].includes(tagOf(value));

function standIn(value: object): string | undefined {
  if (isError(value)) return `${value.name}: ${value.message}`;
  const tag = tagOf(value);
  if ('byteLength' in value && tag !== 'Object') return `[${tag} of ${String(value.byteLength)} bytes]`;
  if (tag === 'Blob' || tag === 'File')
    return `[${tag} ${(value as File).name ?? ''} of ${(value as Blob).size} bytes]`;
  if (tag === 'RegExp') return (value as RegExp).toString();
  return /^(Window|Promise|Weak\w+|\w*Element|\w*Document|Text)$/.test(tag) ? `[${tag}]` : undefined;
}

/** A JSON copy of any value, which stops when the budget is spent. Every cut is marked. */
export function toData(
  root: unknown,
  { chars = LIMITS.valueChars, depth = 24 }: Budget = {},
): { data: unknown; isCut: boolean } {
  const ancestors = new Set<unknown>();
  let left = chars;
  let isCut = false;

  function mark(count: number): string {
    isCut = true;
    return cutMark(count);
  }

  function copy(read: () => unknown, level: number): unknown {
    try {
      const live = read();
      const value = asData(live);
      left -= 4;
      if (typeof value === 'string') {
        const kept = cut(value, Math.max(left, 80));
        isCut ||= kept !== value;
        left -= kept.length;
        return kept;
      }
      if (typeof value === 'function') return undefined;
      if (typeof value === 'symbol' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
      if (typeof value !== 'object' || value === null) return value;
      if (ancestors.has(live)) return '[circular]';
      ancestors.add(live);
      const copied = standIn(value) ?? (Array.isArray(value) ? copyList(value, level) : copyRecord(value, level));
      ancestors.delete(live);
      return copied;
    } catch {
      return mark(0);
    }
  }

  function copyList(list: unknown[], level: number): unknown[] {
    const items: unknown[] = [];
    while (items.length < list.length && left > 0 && level < depth)
      items.push(copy(() => list[items.length], level + 1));
    return items.length < list.length ? [...items, mark(list.length - items.length)] : items;
  }

  function copyRecord(record: object, level: number): object {
    const keys = Object.keys(record);
    const entries: [string, unknown][] = [];
    for (const key of keys) {
      if (left <= 0 || level >= depth) break;
      left -= key.length;
      entries.push([cut(key, 200), copy(() => Reflect.get(record, key), level + 1)]);
    }
    if (entries.length < keys.length) entries.push([CUT_KEY, mark(keys.length - entries.length)]);
    return Object.fromEntries(entries);
  }

  const data = copy(() => root, 0);
  return { data, isCut };
}

export function toText(value: unknown, chars: number = LIMITS.textChars): string {
  const data = typeof value === 'string' ? value : toData(value, { chars }).data;
  return cut(typeof data === 'string' ? data : (JSON.stringify(data) ?? typeof value), chars);
}

export function jsonOrText(text: string): unknown {
  const value = parseJson(text);
  return value === undefined ? text : value;
}
