import type { StorageArea } from '../../schema/predicates.ts';
import { callSite } from '../call-site.ts';
import { currentCause, enter, type Cause } from '../cause/cause.ts';
import { likeOf } from '../cause/likeness.ts';
import { finishTask, startTask } from '../cause/work.ts';
import type { Patches, Realm } from '../patch.ts';
import { report } from '../report.ts';
import { toText } from '../values.ts';

function reportChange(area: StorageArea, key: string | undefined, removed?: true): boolean {
  return report({ type: 'storage.changed', data: { area, key, removed } }, likeOf(`${area} ${key}`));
}

export function observeWebStorage(realm: Realm, patches: Patches): void {
  for (const method of ['setItem', 'removeItem', 'clear'] as const)
    patches.method(realm.Storage.prototype, method, (call, [key], storage) => {
      call();
      const area = storage === realm.localStorage ? 'local' : 'session';
      reportChange(area, method === 'clear' ? undefined : toText(key, 200), method !== 'setItem' || undefined);
    });
  patches.setter(realm.Document.prototype, 'cookie', (set, [cookie]) => {
    set();
    reportChange('cookies', toText(cookie).split('=')[0]?.trim());
  });
}

export function observeIndexedDb(realm: Realm, patches: Patches): void {
  function track(target: EventTarget, what: string, steps: string[], ends: string[]): Cause {
    const task = startTask({ cause: currentCause(), what });
    // A request's events pass through its transaction in the capture phase.
    for (const type of [...steps, ...ends]) target.addEventListener(type, () => enter(task.cause), true);
    for (const type of ends) target.addEventListener(type, (event) => event.target === target && finishTask(task));
    return task.cause;
  }

  for (const method of ['open', 'deleteDatabase'] as const) {
    patches.method(realm.IDBFactory?.prototype, method, (call) => {
      const request = call();
      track(request, 'a database that is opening', ['upgradeneeded', 'blocked'], ['success', 'error']);
      return request;
    });
  }

  patches.method(realm.IDBDatabase?.prototype, 'transaction', (call, _args, database) => {
    const transaction = call();
    track(transaction, 'an IndexedDB transaction', ['success', 'error'], ['complete', 'abort']);
    if (transaction.mode === 'readonly') return transaction;
    const key = `${database.name}/${Array.from(transaction.objectStoreNames).join(',')}`;
    const site = callSite();
    let refusal: DOMException | null = null;
    transaction.addEventListener('error', ({ target }) => (refusal ??= (target as IDBRequest).error), true);
    let hasSucceeded = false;
    transaction.addEventListener('success', () => (hasSucceeded = true), true);
    const fail = (error: DOMException, isHandled?: true) =>
      report(
        {
          type: 'storage.failed',
          data: { area: 'indexeddb', key, error: toText(error), stack: site.stack, isHandled },
        },
        likeOf(`aborted ${key}`),
      );
    // Dexie keeps a refused write from aborting its transaction, which then completes with nothing in it.
    transaction.addEventListener('complete', () =>
      refusal && !hasSucceeded ? fail(refusal, true) : reportChange('indexeddb', key),
    );
    transaction.addEventListener('abort', () => {
      // With no error and no refused request, the app chose to cancel.
      const error = transaction.error ?? (refusal?.name === 'AbortError' ? null : refusal);
      if (error) fail(error);
    });
    return transaction;
  });
}
