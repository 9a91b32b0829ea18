// Ways in which a cause travels. In each the app says "Saved" first, so a lost cause is a false green.
import { proxy, wrap } from 'comlink';
import { Dexie } from 'dexie';
import { openDB } from 'idb';
import { act, allOf, click, clickAndHearBack, GO, SAVED, STORED, type Cases } from '../case.ts';
import { add, api, beat, go, hopeful, notes, say, send, starve, warmedUp } from '../kit.ts';

const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';
const SAVER = 'onmessage = ({ data }) => fetch(data, { method: "POST" })';

const after = (detour: (resume: () => void) => unknown) => ({
  app: (isBroken: boolean) => hopeful(() => new Promise<void>(detour).then(() => send(notes(isBroken)))),
});
const inWorker = (make: () => Worker) => ({
  app: (isBroken: boolean) => hopeful(() => make().postMessage(location.origin + notes(isBroken))),
});
const blobWorker = (script: string, options?: WorkerOptions) =>
  new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })), options);

const relayTo = (url: string) => `onmessage = ({ data }) => new Worker(${url}).postMessage(data)`;

function counter(options: string, onCount: (count: number) => unknown): WebSocket {
  const socket = new WebSocket(`ws://${location.host}/counter?${options}`);
  socket.onmessage = ({ data }) => (beat(), 'count' in JSON.parse(data) && onCount(JSON.parse(data).count));
  return socket;
}

const counting = (manner: string) => ({
  app(isBroken: boolean) {
    const line = say('');
    const socket = counter(isBroken ? `deaf&${manner}` : manner, (count) => (line.textContent = `Count ${count}`));
    go(() => socket.send('add'));
    return warmedUp();
  },
  ask: allOf({ socket: { direction: 'received', dataMatches: { count: 1 } } }, { text: 'Count 1' }),
});

export const cases: Cases = {
  'a lazy import': after((resume) => import('../parts/lazy-save.ts').then(resume)),
  'an idle callback': after((resume) => requestIdleCallback(() => resume(), { timeout: 200 })),
  'a lock': after((resume) => navigator.locks.request('notes', () => resume())),
  'a message to its own window': after((resume) => {
    addEventListener('message', () => setTimeout(resume, 100));
    postMessage('later');
  }),
  'a broadcast': after((resume) => {
    new BroadcastChannel('notes').onmessage = () => setTimeout(resume, 100);
    new BroadcastChannel('notes').postMessage('save');
  }),
  'an image that is measured first': after((resume) =>
    Object.assign(new Image(), { onload: () => setTimeout(resume, 100), src: PIXEL }),
  ),
  'a video that is measured first': after((resume) =>
    Object.assign(document.createElement('video'), { onerror: () => setTimeout(resume, 100), src: api('clip') }),
  ),
  'a page that waits for its image': {
    app: (isBroken) => go(() => add('img', { src: api('photo', '404@1200'), onerror: () => isBroken || say() })),
  },
  'a position': after((resume) => {
    const later = () => setTimeout(resume, 100);
    navigator.geolocation.getCurrentPosition(later, later, { timeout: 100 });
  }),
  'a permission that was granted before': {
    ...after((resume) => Notification.requestPermission().then(() => setTimeout(resume, 100))),
    async ask(tab) {
      await tab.page.context().grantPermissions(['notifications']);
      return click(tab, SAVED);
    },
  },
  'a look at the service worker': after((resume) =>
    navigator.serviceWorker.getRegistration().then(() => setTimeout(resume, 100)),
  ),
  'a draft in a private file': after(async (resume) => {
    const file = await (await navigator.storage.getDirectory()).getFileHandle('draft', { create: true });
    await (await file.createWritable()).close();
    setTimeout(resume, 100);
  }),
  'a compressed body': after((resume) =>
    new Response(new Blob(['Tea']).stream().pipeThrough(new CompressionStream('gzip'))).blob().then(() => resume()),
  ),
  'a stream that is piped': after((resume) =>
    new Blob(['Tea'.repeat(2e6)])
      .stream()
      .pipeThrough(new CompressionStream('gzip'))
      .pipeTo(new WritableStream())
      .then(() => setTimeout(resume, 100)),
  ),
  "a timeout signal's listener": after((resume) => (AbortSignal.timeout(200).onabort = () => resume())),
  "an upload's listener": after((resume) => {
    const xhr = new XMLHttpRequest();
    xhr.upload.onload = () => setTimeout(resume, 200);
    xhr.open('POST', api('upload', '200@50'));
    xhr.send('Tea');
  }),
  'an image in the page whose load is awaited': after((resume) =>
    add('img', { src: api('photo', '404@200'), onerror: () => resume() }),
  ),
  'a scripted exit animation': after((resume) =>
    say('Leaving')
      .animate({ opacity: [1, 0] }, 200)
      .finished.then(() => resume()),
  ),
  'an exit animation on a starved machine': {
    ...after((resume) => {
      say('Leaving').animate({ opacity: [1, 0] }, 200).onfinish = () => resume();
      starve(3300);
    }),
    ask: (tab) => tab.call('act_and_wait', { target: GO, action: 'click', until: SAVED, timeout_ms: 30_000 }),
  },
  "an exit animation's listener": after((resume) =>
    say('Leaving')
      .animate({ opacity: [1, 0] }, 200)
      .addEventListener('finish', () => resume()),
  ),
  'an animation in a shadow root': {
    app: (isBroken) =>
      go(() => {
        const style = `@keyframes pop { to { scale: 2 } } p { animation: pop 700ms ${isBroken ? 'infinite' : ''} }`;
        add('div').attachShadow({ mode: 'open' }).innerHTML = `<style>${style}</style><p>New</p>`;
      }),
    ask: { animation: { name: 'pop', completed: true } },
  },
  'a view transition': after((resume) => document.startViewTransition(() => resume())),
  'a CSS transition': {
    app(isBroken) {
      const row = say('Row');
      row.style.transition = 'opacity 200ms';
      // An element that has never had a style has nothing to start a transition from.
      row.getBoundingClientRect();
      row.ontransitionend = () => send(notes(isBroken));
      hopeful(() => (row.style.opacity = '0.5'));
    },
  },
  'a CSS animation that is listened to as it starts': {
    app(isBroken) {
      add('style', { textContent: '@keyframes fade { to { opacity: 0 } } .closing p { animation: fade 200ms }' });
      const dialog = add('div', { innerHTML: '<p>Sure?</p>' });
      hopeful(() => {
        dialog.firstChild.addEventListener('animationend', () => send(notes(isBroken)));
        dialog.className = 'closing';
      });
    },
  },
  'a CSS transition that only the document hears': {
    app(isBroken) {
      const row = say('Row');
      row.style.transition = 'opacity 200ms';
      row.getBoundingClientRect();
      document.addEventListener('transitionend', () => send(notes(isBroken)));
      hopeful(() => (row.style.opacity = '0.5'));
    },
    ask: (tab) => clickAndHearBack(tab, SAVED, '/api/notes'),
  },
  'a timer that is given text': after((resume) => {
    Object.assign(window, { resume });
    // oxlint-disable-next-line no-implied-eval
    setTimeout('resume()', 200);
  }),
  'a module worker': inWorker(
    () => new Worker(new URL('../parts/module-worker.ts', import.meta.url), { type: 'module' }),
  ),
  'a classic worker': inWorker(() => new Worker('/classic-worker.js')),
  'a blob worker': inWorker(() => blobWorker(SAVER)),
  'a blob module worker': inWorker(() => blobWorker(SAVER, { type: 'module' })),
  'a worker in a worker': inWorker(() => blobWorker(relayTo(`"${location.origin}/classic-worker.js"`))),
  'a blob worker in a module worker': inWorker(() =>
    blobWorker(relayTo(`URL.createObjectURL(new Blob(['${SAVER}']))`), { type: 'module' }),
  ),
  'a worker that a worker starts without the prelude': {
    app(isBroken) {
      const worker = blobWorker(isBroken ? relayTo(`'data:text/javascript,${SAVER}'`) : '');
      hopeful(() => worker.postMessage(location.origin + api('notes')));
    },
    ask: allOf(SAVED, { net: { method: 'POST', count: 0 } }),
    broken: 'unknown',
  },
  'a worker that throws': {
    app: (isBroken) =>
      hopeful(() => blobWorker('onmessage = ({ data }) => data.title').postMessage(isBroken ? null : {})),
  },
  'a worker with a failing poll of its own': {
    app(isBroken) {
      const beating = `setInterval(() => fetch("${location.origin + api('heartbeat', '503')}", { method: "POST" }).then(() => postMessage(0)), 60)`;
      const worker = Object.assign(blobWorker(`${SAVER};${beating}`), { onmessage: beat });
      hopeful(() => worker.postMessage(location.origin + api('notes', isBroken ? '500@200' : '200@200')));
      return warmedUp();
    },
  },
  'comlink with a callback': {
    app(isBroken) {
      const remote = wrap(new Worker(new URL('../parts/comlink-worker.ts', import.meta.url), { type: 'module' }));
      go(() =>
        remote.save(
          notes(isBroken),
          proxy(() => void say()),
        ),
      );
    },
  },
  'idb: a duplicate key': {
    async app(isBroken) {
      const db = await openDB('notes', 1, { upgrade: (fresh) => void fresh.createObjectStore('notes').add('Old', 1) });
      hopeful(() => db.add('notes', 'Tea', isBroken ? 1 : 2).catch(() => {}));
    },
  },
  'Dexie: a duplicate key': {
    async app(isBroken) {
      const db = new Dexie('notes');
      db.version(1).stores({ notes: 'id' });
      await db.table('notes').add({ id: 1 });
      hopeful(() =>
        db
          .table('notes')
          .add({ id: isBroken ? 1 : 2 })
          .catch(() => {}),
      );
    },
  },
  'a socket answers in the words of its greeting': counting('push'),
  'a socket answers late, in the words of its greeting': counting('push&slow'),
  "a socket's answer crashes its handler": {
    app(isBroken) {
      const socket = counter('', (count) => count > 0 && isBroken && JSON.parse('{'));
      hopeful(() => socket.send('add'));
      return warmedUp(1);
    },
    ask: (tab) => click(tab, allOf(SAVED, { socket: { direction: 'received' } })),
  },
  'a push proves nothing': {
    app(isBroken) {
      const socket = counter('push', () => {});
      go(() => (say('Sending'), isBroken || socket.send('add')));
      return warmedUp(4);
    },
    ask: { socket: { direction: 'received' } },
  },
  'an EventSource with named events': {
    app: (isBroken) =>
      go(() =>
        new EventSource(api('job', 'events')).addEventListener(isBroken ? 'message' : 'progress', ({ data }) =>
          say(data),
        ),
      ),
    ask: allOf({ text: 'Halfway' }, { socket: { url: '/api/job', dataMatches: 'Halfway' } }),
  },
  'an event stream by fetch that is cut': {
    app: (isBroken) =>
      go(async () => {
        const { body } = await send(api('chat', isBroken ? 'events-cut' : 'events'));
        const reading = async () => {
          for await (const piece of body.pipeThrough(new TextDecoderStream())) say(piece);
        };
        await reading().catch(() => say('Over'));
      }),
    ask: (tab, isBroken) => click(tab, { text: isBroken ? 'Over' : 'Halfway' }),
  },
  'a prompt': {
    app: (isBroken) => go(() => send(api('notes'), { title: isBroken ? confirm('Title?') : prompt('Title?') })),
    ask: (tab) =>
      act(tab, { target: GO, action: 'click', args: { dialog: 'Tea' } }, { net: { requestMatches: { title: 'Tea' } } }),
  },
  'a popup': {
    app: (isBroken) => go(() => (open('about:blank'), send(notes(isBroken)))),
    ask: STORED,
    explains: { also: ['popup: about:blank'] },
  },
  'a frame inside a new dialog writes on load': {
    app(isBroken) {
      const src = `${api('widget', 'writer@200')}&to=${encodeURIComponent(notes(isBroken))}`;
      hopeful(() => add('section', { innerHTML: `<p>Pay</p><iframe src="${src}"></iframe>` }));
    },
    broken: 'no or unknown',
  },
  'a message to a same-origin frame': {
    async app(isBroken) {
      const frame = add('iframe', { srcdoc: `<script>${SAVER}</script>` });
      await new Promise((loaded) => (frame.onload = loaded));
      hopeful(() => frame.contentWindow?.postMessage(notes(isBroken)));
    },
  },
};
