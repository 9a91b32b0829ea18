import { describe } from 'vitest';
import { complies, next, noteEvents, outcomeOf } from '../testing/compliance.ts';

const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';

describe('timers', () => {
  complies('fire in order, with their arguments and receiver', async (note) => {
    setTimeout(() => note('later'), 20);
    setTimeout(
      function (...args) {
        note(this === window, args);
      },
      -1,
      'a',
      2,
    );
    setTimeout(() => note('no number'), 'soon');
    queueMicrotask(() => note('microtask'));
    await new Promise((done) => setTimeout(done, '30'));
  });

  complies('are cleared by either function and by any spelling of the id', async (note) => {
    const set = () => setTimeout(() => note('fired'));
    clearInterval(set());
    clearTimeout(String(set()));
    const id = set();
    clearTimeout({ valueOf: () => id });
    note(await outcomeOf(() => clearTimeout(Symbol())), await outcomeOf(() => clearTimeout()));
    await new Promise((done) => {
      let turns = 0;
      const interval = setInterval(() => (note(++turns), turns === 3 && done(clearInterval(interval))), 1);
    });
  });

  complies('take code as a string, and refuse nothing at all', async (note) => {
    const ran = next(window, 'ran');
    // oxlint-disable-next-line typescript/no-implied-eval
    setTimeout('dispatchEvent(new Event("ran"))');
    note((await ran).type, await outcomeOf(() => setTimeout()), await outcomeOf(() => requestAnimationFrame(1)));
  });

  complies('frames and idle callbacks get their argument, unless cancelled', async (note) => {
    cancelAnimationFrame(requestAnimationFrame(() => note('cancelled')));
    cancelIdleCallback(requestIdleCallback(() => note('cancelled')));
    const [first, second] = await Promise.all([1, 2].map(() => new Promise((done) => requestAnimationFrame(done))));
    const deadline = await new Promise((done) => requestIdleCallback(done, { timeout: 50 }));
    note(first === second, typeof deadline.timeRemaining());
  });
});

describe('messages', () => {
  complies('a port holds its messages until it is started', async (note) => {
    const { port1, port2 } = new MessageChannel();
    const buffer = new ArrayBuffer(4);
    noteEvents(note, port2, 'message', ({ data }) => data);
    port1.postMessage('first');
    port1.postMessage(buffer, [buffer]);
    note(buffer.byteLength, await outcomeOf(() => port1.postMessage(Symbol.iterator)));
    await new Promise((done) => setTimeout(done, 10));
    note('starting');
    port2.start();
    await next(port2, 'message');
    await next(port2, 'message');
  });

  complies('a broadcast reaches the other channels only', async (note) => {
    const [sender, receiver] = [new BroadcastChannel('room'), new BroadcastChannel('room')];
    noteEvents(note, sender, 'message');
    sender.postMessage({ n: 1 });
    note((await next(receiver, 'message')).data);
    for (const channel of [sender, receiver]) channel.close();
    note(await outcomeOf(() => sender.postMessage(1)));
  });

  complies("a frame's message keeps its source", async (note) => {
    const frame = Object.assign(document.createElement('iframe'), {
      srcdoc: '<script>onmessage = ({ source }) => source.postMessage("back")</script>',
    });
    await next(document.body.appendChild(frame), 'load');
    frame.contentWindow.postMessage('there');
    const { data, source } = await next(window, 'message');
    note(data, source === frame.contentWindow);
    frame.remove();
  });
});

describe('platform promises', () => {
  complies('resolve and reject alike', async (note) => {
    const bytes = new Uint8Array([1, 2]);
    const calls = [
      () => new Blob(['a']).text(),
      () => new Response('{').json(),
      () => new Request('/', { method: 'POST', body: 'b' }).text(),
      () => Response.prototype.text.call({}),
      () => crypto.subtle.digest('SHA-1', bytes),
      () => crypto.subtle.digest('none', bytes),
      () => caches.has('none'),
      () => cookieStore.get('none'),
      () => navigator.permissions.query({ name: 'none' }),
      () => WebAssembly.compile(bytes),
      () => createImageBitmap(new Blob([bytes])),
      () => new Image().decode(),
      () => new Blob(['a']).stream().getReader().read(),
    ];
    for (const call of calls) note(await outcomeOf(call));
  });

  complies('call back with their arguments, and pass on the result', async (note) => {
    const holding = (lock) => navigator.locks.request('a', { ifAvailable: true }, (second) => [lock.name, second]);
    note(await outcomeOf(() => navigator.locks.request('a', holding)));
    note(await outcomeOf(() => navigator.locks.request('a', () => JSON.parse('{'))));
    note(await outcomeOf(() => navigator.locks.request('a')));
    note(await outcomeOf(() => globalThis.scheduler?.postTask(() => 7, { delay: 1 })));
    note(await outcomeOf(() => globalThis.scheduler?.postTask(() => 7, { signal: AbortSignal.abort('Stop') })));
    note((await new Promise((done) => document.createElement('canvas').toBlob(done))).type);
    note(await outcomeOf(() => document.startViewTransition?.(() => note('updating')).updateCallbackDone));
  });

  complies('a file reader fires its events in order', async (note) => {
    const reader = new FileReader();
    noteEvents(note, reader, 'loadstart load abort loadend', () => reader.result);
    reader.readAsText(new Blob(['text']));
    note(await outcomeOf(() => reader.readAsDataURL(new Blob([]))));
    await next(reader, 'loadend');
  });

  complies('an image loads or fails', async (note) => {
    for (const [src, type] of [
      [PIXEL, 'load'],
      ['data:,', 'error'],
    ]) {
      const image = Object.assign(new Image(), { src });
      note((await next(image, type)).type, image.src, image.constructor === HTMLImageElement);
    }
  });
});

describe('layout observers', () => {
  complies('report their targets to a callback that has the observer', async (note) => {
    for (const Observer of [ResizeObserver, IntersectionObserver]) {
      await new Promise((done) => {
        const observer = new Observer(function ([{ target }], given) {
          done(note(target.localName, this === observer, given === observer, observer.disconnect()));
        });
        observer.observe(document.documentElement);
      });
      note(await outcomeOf(() => new Observer()), await outcomeOf(() => new Observer(() => {}).observe()));
    }
  });
});

describe('listeners', () => {
  complies('reach a library that wraps addEventListener after the SDK, whatever their target', (note) => {
    const { addEventListener: original } = EventTarget.prototype;
    EventTarget.prototype.addEventListener = function (type, listener) {
      if (listener === note) note(type);
      original.call(this, type, listener);
    };
    new XMLHttpRequest().upload.addEventListener('progress', note);
    new AbortController().signal.addEventListener('abort', note);
    new Animation().addEventListener('finish', note);
    document.createElement('p').addEventListener('transitionend', note);
    EventTarget.prototype.addEventListener = original;
  });
});
