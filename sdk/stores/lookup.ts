import { hub } from '../hub.ts';
import { discoverStores } from './discovery.ts';
import { lookUp } from './paths.ts';
import { stateOf } from './stores.ts';

export const storeNames = (): string[] => [...hub.stores.keys()];

/** The stores that a path could mean: the named one, else those that have it, else all. */
export function storesFor(store: string | undefined, path: string): unknown[] {
  discoverStores();
  const sources =
    store === undefined ? [...hub.stores.values()] : [hub.stores.get(store)].filter((source) => source !== undefined);
  const states = sources.map(stateOf);
  const having = states.filter((state) => lookUp(state, path).found);
  if (having.length > 0 || store !== undefined) return having.length > 0 ? having : states;
  // With no `store`, the path may start with a store's name.
  const byName = Object.fromEntries(storeNames().map((name, index) => [name, states[index]]));
  return lookUp(byName, path).found ? [byName] : states.slice(0, 1);
}
