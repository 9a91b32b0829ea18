import { registerStore } from '../api.ts';
import { type Fiber, rootIn } from '../frameworks/fiber.ts';
import { hub, type StoreSource } from '../hub.ts';
import { safely } from '../native.ts';
import { type PiniaStore, piniaStore } from './sources.ts';

/** Providers stand near the top of a tree, so a large page costs no more than a small one. */
const MOST_FIBERS = 600;

interface Pinia {
  _s: Map<string, PiniaStore>;
  use(plugin: (context: { store: PiniaStore }) => void): void;
}

const knownPinias = new WeakSet<object>();

/** The app's own registration comes first. A store that is made anew takes the place of the one found before. */
const found = new Map<string, StoreSource>();
function adopt(name: string, source: StoreSource): void {
  if (hub.stores.has(name) && hub.stores.get(name) !== found.get(name)) return;
  found.set(name, source);
  registerStore(name, source);
}

function findRedux(root: Fiber, stores: Set<StoreSource>): void {
  const queue = [root];
  for (let index = 0; index < Math.min(queue.length, MOST_FIBERS); index++) {
    const { memoizedProps, child } = queue[index]!;
    const store = Object(memoizedProps?.store);
    if ('dispatch' in store && 'getState' in store && 'subscribe' in store) stores.add(store);
    for (let next = child; next && queue.length < MOST_FIBERS; next = next.sibling) queue.push(next);
  }
}

function findPinia(container: Element): void {
  const pinia: Pinia | undefined = Reflect.get(container, '__vue_app__')?.config.globalProperties.$pinia;
  if (!pinia || knownPinias.has(pinia)) return;
  knownPinias.add(pinia);
  const adoptStore = (store: PiniaStore) => adopt(store.$id, piniaStore(store));
  pinia._s.forEach(adoptStore);
  // A store is made when it is first used, which may be in the middle of an action.
  pinia.use(({ store }) => adoptStore(store));
}

const MOST_MOUNT_POINTS = 50;

/** The body, its children, and those of their children that have an id. A selector would search the whole page. */
function mountPoints(): Element[] {
  const firstChildren = (el: Element) => Array.prototype.slice.call(el.children, 0, MOST_MOUNT_POINTS) as Element[];
  const { body } = document;
  const below = firstChildren(body).flatMap((child) => [child, ...firstChildren(child).filter(({ id }) => id)]);
  return [body, ...below].slice(0, MOST_MOUNT_POINTS);
}

function scan(): void {
  const containers = mountPoints();
  containers.forEach(findPinia);
  const stores = new Set<StoreSource>();
  for (const container of [document, ...containers]) {
    const root = rootIn(container);
    if (root) findRedux(root, stores);
  }
  [...stores].forEach((store, index) => {
    const isRegistered = [...hub.stores.values()].includes(store);
    if (!isRegistered) adopt(index === 0 ? 'redux' : `redux${index + 1}`, store);
  });
}

/** Registers the Redux and Pinia stores of the apps that are mounted now. */
export const discoverStores = (): void => safely(scan);
