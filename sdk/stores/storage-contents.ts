import type { StorageArea } from '../../schema/predicates.ts';
import { loadExtras } from '../extras/load.ts';
import { safely } from '../native.ts';
import { carry } from '../transport/handoff.ts';
import { jsonOrText } from '../values.ts';

export type Contents = Record<string, unknown>;

// Taken before the wrappers, which would count these reads as the app's.
export const nativeIndexedDb = {
  open: IDBFactory.prototype.open,
  databases: IDBFactory.prototype.databases,
  transaction: IDBDatabase.prototype.transaction,
};

/** The cookies that a script of this tab has been seen to read. */
let readable: Set<string> | undefined;
const readableCookies = (): Set<string> => (readable ??= new Set(carry('cookies', () => [...(readable ?? [])])));

/** Whether a cookie of this name, which is not to be seen, may be there all the same. */
export const mayBeHttpOnly = (name: string): boolean => !readableCookies().has(name);

function cookies(): Contents {
  const pairs = document.cookie
    .split('; ')
    .filter(Boolean)
    .map((pair) => pair.split(/=(.*)/s));
  for (const [name = ''] of pairs) readableCookies().add(name);
  return Object.fromEntries(
    pairs.map(([name = '', value = '']) => [name, safely(() => decodeURIComponent(value)) ?? value]),
  );
}

const SYNCHRONOUS = {
  local: (): Contents => Object.fromEntries(Object.entries(localStorage)),
  session: (): Contents => Object.fromEntries(Object.entries(sessionStorage)),
  cookies,
};

/** With no area: local storage, session storage and cookies together, in that order of precedence. */
export function storageContents(area: StorageArea | undefined, key: string | undefined): Contents | Promise<Contents> {
  if (area === 'indexeddb') return loadExtras().then(({ indexedContents }) => indexedContents(key));
  return area ? SYNCHRONOUS[area]() : { ...cookies(), ...SYNCHRONOUS.session(), ...SYNCHRONOUS.local() };
}

/** Web storage holds text, and most of that text is JSON. */
export const decoded = (value: unknown): unknown => (typeof value === 'string' ? jsonOrText(value) : value);
