import type { StateArgs, StateResult } from '../../schema/page-reads.ts';
import { resolveTarget } from '../dom/target.ts';
import { componentState } from '../frameworks/component-state.ts';
import { hub, type StoreSource } from '../hub.ts';
import { safely } from '../native.ts';
import { Refusal } from '../refusal.ts';
import { toData } from '../values.ts';
import { discoverStores } from './discovery.ts';
import { storeNames, storesFor } from './lookup.ts';
import { lookUp } from './paths.ts';
import { stateOf } from './stores.ts';

export const READ_CHARS = 6000;
export const TRUNCATION = 'This is not the whole value: each "…[cut N]" stands for N more. Read a narrower path.';

function valueAt(state: unknown, path: string, depth: number | undefined): StateResult {
  const lookup = lookUp(state, path);
  if (!lookup.found) return lookup;
  const { data, isCut } = toData(lookup.value, { chars: READ_CHARS, depth });
  return { path: path || undefined, value: data, truncation: isCut ? TRUNCATION : undefined };
}

export function readState({ store, path = '', depth, ref, target }: StateArgs): StateResult {
  if (ref ?? target) {
    const owner = componentState(resolveTarget({ ref, target }));
    if (!owner)
      throw new Refusal('unsupported', 'No React, Vue or Svelte component owns this element. Read a store instead.');
    return { component: owner.component, ...valueAt(owner.value, path, depth) };
  }
  discoverStores();
  if (store === undefined && path === '' && hub.stores.size > 0) {
    const chars = READ_CHARS / hub.stores.size;
    const copyOf = (source: StoreSource) =>
      toData(
        safely(() => stateOf(source)),
        { chars, depth },
      );
    const copies = [...hub.stores].map(([name, source]) => [name, copyOf(source)] as const);
    const stores = Object.fromEntries(copies.map(([name, { data }]) => [name, data]));
    return { stores, truncation: copies.some(([, { isCut }]) => isCut) ? TRUNCATION : undefined };
  }
  const states = storesFor(store, path);
  if (states.length > 1) throw new Refusal('ambiguous', 'Several stores have this path. Send `store`.', storeNames());
  return states.length === 0 ? { found: false, storeNames: storeNames() } : valueAt(states[0], path, depth);
}
