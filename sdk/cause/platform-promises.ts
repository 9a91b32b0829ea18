import { isRecord } from '../../schema/matching.ts';
import { safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { currentCause, delayed, enter, type Cause } from './cause.ts';
import { finishTask, startTask, trackPromise } from './work.ts';

const BODY_READS = 'arrayBuffer blob bytes formData json text';

/** Calls that finish by themselves, and so are work. Libraries await these before they send. */
const AWAITED: Record<string, string> = {
  'Response.prototype': BODY_READS,
  'Request.prototype': BODY_READS,
  'Blob.prototype': 'arrayBuffer bytes text',
  'SubtleCrypto.prototype':
    'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
  'CookieStore.prototype': 'delete get getAll set',
  'CacheStorage.prototype': 'delete has keys match open',
  'Cache.prototype': 'add addAll delete keys match matchAll put',
  'Clipboard.prototype': 'write writeText',
  'StorageManager.prototype': 'estimate getDirectory persisted',
  'FileSystemDirectoryHandle.prototype': 'getDirectoryHandle getFileHandle removeEntry',
  'FileSystemFileHandle.prototype': 'createWritable getFile',
  'FileSystemWritableFileStream.prototype': 'close write',
  'ServiceWorkerContainer.prototype': 'getRegistration getRegistrations',
  'PushManager.prototype': 'getSubscription',
  'Permissions.prototype': 'query',
  'IDBFactory.prototype': 'databases',
  'HTMLImageElement.prototype': 'decode',
  'OffscreenCanvas.prototype': 'convertToBlob',
  'FontFaceSet.prototype': 'load',
  'Scheduler.prototype': 'yield',
  WebAssembly: 'compile compileStreaming instantiate instantiateStreaming',
  self: 'createImageBitmap',
};

/** Calls that may wait on a person or a peer for ever. They keep their cause and are not work. */
const RESUMED: Record<string, string> = {
  'ReadableStreamDefaultReader.prototype': 'read',
  'Clipboard.prototype': 'read readText',
  'MediaDevices.prototype': 'getUserMedia',
  'CredentialsContainer.prototype': 'create get',
};

/** Calls that run a callback later: the first function among their arguments. */
const CALLED_BACK: Record<string, string> = {
  'LockManager.prototype': 'request',
  'Scheduler.prototype': 'postTask',
  'Document.prototype': 'startViewTransition',
  'HTMLCanvasElement.prototype': 'toBlob',
};

type Methods = Record<string, (...args: unknown[]) => unknown>;

function wrapAll(
  realm: Realm,
  patches: Patches,
  table: Record<string, string>,
  wrap: (call: (args?: unknown[]) => unknown, args: unknown[], what: string) => unknown,
): void {
  for (const [path, names] of Object.entries(table)) {
    const owner = safely(() =>
      path.split('.').reduce<unknown>((holder, key) => Reflect.get(holder as object, key), realm),
    );
    for (const name of names.split(' ')) {
      patches.method(owner as Methods | undefined, name, (call, args) =>
        wrap(call, args, `${path.replace('.prototype', '')}.${name}()`),
      );
    }
  }
}

export function trackPlatformPromises(realm: Realm, patches: Patches): void {
  wrapAll(realm, patches, AWAITED, (call, _args, what) => trackPromise(call() as Promise<unknown>, what));
  wrapAll(realm, patches, RESUMED, (call) => trackPromise(call() as Promise<unknown>, undefined));
  wrapAll(realm, patches, CALLED_BACK, (call, args, what) => {
    const index = args.findIndex((argument) => typeof argument === 'function');
    if (index < 0) return call();
    const options = args[1];
    const cause = delayed(currentCause(), (isRecord(options) && Number(options.delay)) || 1);
    const result = call(
      args.with(
        index,
        (...given: unknown[]) => (finishTask(task), enter(cause), (args[index] as Methods[string])(...given)),
      ),
    );
    const task = startTask({ cause, what });
    return result instanceof realm.Promise
      ? trackPromise(result, undefined, cause).finally(() => finishTask(task))
      : result;
  });

  const readCauses = new WeakMap<FileReader, Cause>();
  patches.construct(realm, 'FileReader', (make) => {
    const reader = make();
    for (const type of ['progress', 'load', 'error'])
      reader.addEventListener(type, () => enter(readCauses.get(reader) ?? currentCause()));
    return reader;
  });
  for (const name of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText'] as const) {
    patches.method(realm.FileReader.prototype, name, (call, _args, reader) => {
      call();
      const task = startTask({ cause: currentCause(), what: 'a file read' });
      readCauses.set(reader, task.cause);
      reader.addEventListener('loadend', () => finishTask(task), { once: true });
    });
  }
}
