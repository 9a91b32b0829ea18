import { asData } from '../../schema/matching.ts';

export type Lookup = { found: true; value: unknown } | { found: false; availableKeys: string[] };

function childOf(value: unknown, key: string): unknown {
  if (value instanceof Map && value.has(key)) return value.get(key);
  if ((value instanceof Map || value instanceof Set) && (key === 'length' || key === 'size')) return value.size;
  return Reflect.get(Object(asData(value)), key);
}

/** Follows dots, indices and `length` into a live value. */
export function lookUp(root: unknown, path: string): Lookup {
  let value = root;
  for (const key of path.split(/[.[\]]/).filter(Boolean)) {
    const next = childOf(value, key);
    if (next === undefined || typeof next === 'function') return { found: false, availableKeys: keysOf(asData(value)) };
    value = next;
  }
  return { found: true, value };
}

function keysOf(holder: unknown): string[] {
  if (Array.isArray(holder)) return holder.length > 0 ? ['length', `0…${holder.length - 1}`] : ['length'];
  if (typeof holder !== 'object' || holder === null) return [];
  return Object.keys(holder)
    .slice(0, 60)
    .filter((key) => typeof Object.getOwnPropertyDescriptor(holder, key)?.value !== 'function');
}
