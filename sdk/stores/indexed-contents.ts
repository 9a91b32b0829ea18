import { nativeIndexedDb, type Contents } from './storage-contents.ts';

const MOST_RECORDS = 200;
const { open, databases, transaction } = nativeIndexedDb;

const settled = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Every object store by `database/store`; and with `key`, that record of any store under the key itself. */
export async function indexedContents(key: string | undefined): Promise<Contents> {
  const contents: Contents = {};
  for (const { name = '' } of await databases.call(indexedDB)) {
    const opening = open.call(indexedDB, name);
    // The app has just deleted it, and opening would make it anew, empty.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await settled(opening);
    try {
      for (const storeName of Array.from(database.objectStoreNames)) {
        const path = `${name}/${storeName}`;
        const store = transaction.call(database, storeName).objectStore(storeName);
        const recordKey = key?.startsWith(`${path}/`) ? key.slice(path.length + 1) : key;
        const keys =
          recordKey === undefined ? [] : [recordKey, Number(recordKey)].filter((candidate) => !Number.isNaN(candidate));
        const listing = store.getAll(null, key === path ? undefined : MOST_RECORDS);
        const [records, ...hits] = await Promise.all(
          [listing, ...keys.map((candidate) => store.get(candidate))].map((request: IDBRequest) =>
            settled<unknown>(request),
          ),
        );
        contents[path] = records;
        if (key !== undefined) contents[key] ??= hits.find((hit) => hit !== undefined);
      }
    } finally {
      database.close();
    }
  }
  return contents;
}
