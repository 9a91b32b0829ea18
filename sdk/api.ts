// What an app calls. It speaks to the hub only, so it works before the runtime has started and beside an injected one.
import { hub, type Capabilities, type ConnectOptions, type StoreSource } from './hub.ts';

export interface Reticle {
  /** Starts reporting. Not needed where a plugin injects the SDK. */
  connect(options?: ConnectOptions): void;
  disconnect(): void;
  /** States that something has happened, which is the strongest proof that a claim can rest on. */
  signal(name: string, data?: unknown): void;
}

export const createReticle = (connect: Reticle['connect']): Reticle => ({
  connect,
  disconnect: () => hub.runtime?.stop(),
  signal: (name, data) => hub.runtime?.signal(name, data),
});

/** Makes a store readable by `state` claims. Returns the function that withdraws it. */
export function registerStore(name: string, source: StoreSource): () => void {
  if (typeof source !== 'function' && typeof source?.getState !== 'function') {
    console.warn(`Reticle ignores the store "${name}": registerStore takes a getter, or an object with getState().`);
    return () => {};
  }
  hub.stores.set(name, source);
  hub.runtime?.storeRegistered(name);
  return () => {
    if (hub.stores.get(name) === source && hub.stores.delete(name)) hub.runtime?.storeRegistered(name);
  };
}

/** Declares what the app offers to be tested, so that `domain` can tell what no flow checks. */
export function registerCapabilities(declared: Capabilities): void {
  for (const kind of ['testids', 'signals', 'stores', 'flows'] as const) {
    hub.capabilities[kind] = [...new Set([...(hub.capabilities[kind] ?? []), ...(declared[kind] ?? [])])];
  }
  hub.runtime?.capabilitiesDeclared();
}
