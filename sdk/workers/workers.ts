// Puts the prelude before each worker that a page or a worker starts.
import { WORKER_PARAMETER } from '../../schema/constants.ts';
import { currentCause, randomId } from '../cause/cause.ts';
import { safely } from '../native.ts';
import { currentMocks } from '../network/mocks.ts';
import { absoluteUrl } from '../network/request.ts';
import type { Patches, Realm } from '../patch.ts';
import { BRIEFING_FRAGMENT, CauseBridge, type Briefing, type WorkerWrapping } from './protocol.ts';
import { noteUnseenWorker, watchWorker, type WatchedWorker } from './watched-worker.ts';

/** Longer mocks do not fit in a URL. They follow as a message, too late for the worker's first requests. */
const MOST_MOCK_CHARS = 100_000;

const { createObjectURL, revokeObjectURL } = URL;

export function observeWorkers(realm: Realm, patches: Patches, wrapping: WorkerWrapping): void {
  const { wrapsWorkers } = wrapping;
  // A worker that runs from a blob has no base for a relative URL.
  const assets = wrapping.assets && absoluteUrl(globalThis, wrapping.assets);
  // Apps revoke a worker's URL at once, so the script itself is kept.
  const scripts = new Map<string, Blob>();
  patches.method(realm.URL, 'createObjectURL', (call, [source]) => {
    const url = call();
    if (source instanceof realm.Blob && /script|^$/.test(source.type)) scripts.set(url, source);
    return url;
  });
  patches.method(realm.URL, 'revokeObjectURL', (call, [url]) => {
    scripts.delete(url);
    call();
  });

  function behindPrelude(given: unknown, type: WorkerType): string | undefined {
    if (!assets || (typeof given !== 'string' && !(given instanceof realm.URL))) return undefined;
    const url = absoluteUrl(realm, given);
    const script = scripts.get(url);
    if (script) {
      const prelude = JSON.stringify(`${assets}worker.js`);
      const loader = type === 'module' ? `import ${prelude};` : `try{importScripts(${prelude})}catch{};`;
      return createObjectURL(new Blob([loader, script], { type: 'text/javascript' }));
    }
    if (!wrapsWorkers || !url.startsWith(`${location.origin}/`) || url.includes('#')) return undefined;
    return `${url}${url.includes('?') ? '&' : '?'}${WORKER_PARAMETER}=${type}`;
  }

  const workers = new WeakMap<Worker, WatchedWorker>();
  patches.construct(realm, 'Worker', (make, [given, options]) => {
    const bridge = new CauseBridge();
    const url = safely(() => behindPrelude(given, options?.type ?? 'classic'));
    const briefing: Briefing = {
      link: randomId(5),
      cause: bridge.pack(currentCause()),
      mocks: JSON.stringify(currentMocks()).length < MOST_MOCK_CHARS ? currentMocks() : [],
      options: { assets, wrapsWorkers },
    };
    const worker = url
      ? make([url + BRIEFING_FRAGMENT + encodeURIComponent(JSON.stringify(briefing)), options])
      : make();
    if (url?.startsWith('blob:')) revokeObjectURL(url);
    workers.set(worker, watchWorker(worker, bridge, url && briefing.link));
    return worker;
  });
  patches.method(realm.Worker.prototype, 'postMessage', (call, _args, worker) => {
    workers.get(worker)?.beforePost((message) => call([message]));
    call();
    workers.get(worker)?.afterPost();
  });
  patches.method(realm.Worker.prototype, 'terminate', (call, _args, worker) => {
    workers.get(worker)?.end();
    call();
  });
  if ('SharedWorker' in realm) patches.construct(realm, 'SharedWorker', (make) => noteUnseenWorker(make()));
}
