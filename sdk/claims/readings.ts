import { matches } from '../../schema/matching.ts';
import type { Leaf } from '../../schema/predicates.ts';
import type { Reading } from '../../schema/readings.ts';
import { readPresence } from '../dom/presence.ts';
import { resolveTarget } from '../dom/target.ts';
import { unseenFrames } from '../frames/frames.ts';
import { safely } from '../native.ts';
import { lookUp } from '../stores/paths.ts';
import { storeNames, storesFor } from '../stores/lookup.ts';
import { decoded, mayBeHttpOnly, storageContents } from '../stores/storage-contents.ts';
import { toData } from '../values.ts';

const UNREADABLE: Reading = { unwatched: 'unreadable' };

/** The match is made here on the whole value, so the size of a store does not limit a claim about it. */
const valueReading = (path: string, value: unknown, equals: unknown = '*'): Reading => ({
  path,
  found: true,
  holds: matches(value, equals),
  value: toData(value, { chars: 600, depth: 6 }).data,
});

function presenceReading(part: Leaf<'text' | 'element'>): Reading {
  const reading = readPresence(part);
  const isExhaustive = !reading.count || (part.kind === 'element' && part.count !== undefined);
  if (reading.unwatched || !isExhaustive) return reading;
  const scope = part.kind === 'text' ? part.scope : part.query.scope;
  const frames = unseenFrames().filter((frame) => frame.offsetWidth > 1 && frame.offsetHeight > 1);
  const isInScope = (frame: Element) =>
    !scope || (/^e\d+$/.test(scope) ? resolveTarget({ ref: scope }).contains(frame) : frame.closest(scope) !== null);
  return frames.some(isInScope) ? { ...reading, unwatched: 'foreign-frame' } : reading;
}

function stateReading({ store, path, equals }: Leaf<'state'>): Reading {
  const states = storesFor(store, path);
  if (states.length !== 1)
    return { unwatched: states.length > 1 ? 'ambiguous-store' : 'store', available: storeNames() };
  const lookup = lookUp(states[0], path);
  return lookup.found
    ? valueReading(path, lookup.value, equals)
    : { found: false, holds: false, available: lookup.availableKeys };
}

function storageReading({ area, key, equals }: Leaf<'storage'>): Reading | Promise<Reading> {
  const read = (contents: Record<string, unknown>): Reading => {
    const stored = contents[key];
    if (stored === undefined && area === 'cookies' && mayBeHttpOnly(key))
      return { unwatched: 'cookie', available: Object.keys(contents).slice(0, 20) };
    if (stored === undefined)
      return {
        found: false,
        holds: false,
        available: Object.keys(contents)
          .filter((name) => name !== key)
          .slice(0, 20),
      };
    return valueReading(key, matches(stored, equals) ? stored : decoded(stored), equals);
  };
  const contents = storageContents(area, key);
  return contents instanceof Promise ? contents.then(read, () => UNREADABLE) : read(contents);
}

/** Looks at one part of a claim. Parts that the log answers by itself have no reading. */
export function takeReading(part: Leaf): Reading | Promise<Reading> | undefined {
  if (part.kind === 'text' || part.kind === 'element') return safely(() => presenceReading(part)) ?? UNREADABLE;
  if (part.kind === 'state') return safely(() => stateReading(part)) ?? UNREADABLE;
  if (part.kind === 'storage') return safely(() => storageReading(part)) ?? UNREADABLE;
  return undefined;
}
