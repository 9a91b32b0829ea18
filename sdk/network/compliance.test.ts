import { describe } from 'vitest';
import { complies, endpoint, next, noteEvents, outcomeOf } from '../testing/compliance.ts';

const XHR_EVENTS = 'loadstart load error abort timeout loadend';
const post = (body, more) => ({ method: 'POST', body, ...more });

describe('fetch', () => {
  complies('leaves the response whole and readable once', async (note) => {
    const response = await fetch(endpoint('404'));
    note(response.status, response.ok, response.type, response.redirected, response.bodyUsed, response.body.locked);
    note(await response.clone().text(), await response.json(), response.bodyUsed);
    note(await outcomeOf(() => response.text()));
  });

  complies('fails to parse what is not JSON, and reads no body twice', async (note) => {
    for (const plan of ['error-page', '204', 'lines-cut', '200']) {
      const response = await fetch(endpoint(plan));
      note(await outcomeOf(() => response.json()), response.bodyUsed, response.body?.locked);
      note(await outcomeOf(() => response.json()));
    }
  });

  complies('sends each kind of body as it is', async (note) => {
    for (const body of ['é', new URLSearchParams({ a: 'b c' }), new Blob(['blob']), new Uint8Array([104, 105])])
      note(await (await fetch(endpoint(), post(body))).json());
  });

  complies('leaves headers that can be read only once for the browser', async (note) => {
    const headers = new Map([['Content-Range', 'bytes 0-0/2']]).entries();
    note(await outcomeOf(async () => (await fetch(endpoint(), post('a', { headers }))).status), headers.next().done);
    note(await outcomeOf(() => fetch(endpoint(), post('a', { headers: { 'bad name': '1' } }))));
  });

  complies('uses up a Request', async (note) => {
    const request = new Request(endpoint(), post('once'));
    note(await (await fetch(request)).json(), request.bodyUsed);
    note(await outcomeOf(() => fetch(request)));
  });

  complies('rejects bad calls and never throws', async (note) => {
    const hostile = {
      get method() {
        throw new RangeError('From a getter');
      },
    };
    for (const args of [[], ['http://['], [endpoint(), { body: 'x' }], [endpoint(), hostile], [endpoint('drop')]])
      note(await outcomeOf(() => fetch(...args)));
    note(await outcomeOf(() => fetch.call({}, endpoint())));
  });

  complies('aborts before the call, before the answer and within the body', async (note) => {
    note(await outcomeOf(() => fetch(endpoint(), { signal: AbortSignal.abort(new Error('Own reason')) })));
    note(await outcomeOf(() => fetch(endpoint('hang'), { signal: AbortSignal.timeout(10) })));
    const abort = new AbortController();
    const reader = (await fetch(endpoint('events'), { signal: abort.signal })).body.getReader();
    await reader.read();
    abort.abort();
    note(await reader.closed.catch(({ name }) => name));
  });

  complies('streams a body, and fails where it is cut', async (note) => {
    note(await (await fetch(endpoint('lines'))).text());
    note(await (await fetch(endpoint('lines-cut'))).text().catch(({ name }) => name));
  });

  complies('lets the app cancel an endless body', async (note) => {
    note(await outcomeOf(async () => (await fetch(endpoint('events'))).body.cancel()));
    note(await outcomeOf(async () => (await fetch(endpoint('events'))).body.getReader().cancel()));
    for await (const _chunk of (await fetch(endpoint('events'))).body) break;
    const piped = (await fetch(endpoint('events'))).body.pipeThrough(new TextDecoderStream());
    note(await outcomeOf(() => piped.cancel()));
    const sink = new WritableStream({ write: () => Promise.reject(new Error('Enough')) });
    note(await outcomeOf(async () => (await fetch(endpoint('events'))).body.pipeTo(sink)));
  });

  complies("reads into the app's own buffer", async (note) => {
    const reader = (await fetch(endpoint())).body.getReader({ mode: 'byob' });
    note((await reader.read(new Uint8Array(1))).value);
  });

  complies('follows a redirect', async (note) => {
    const response = await fetch(`${endpoint('redirect')}&to=/api/there`);
    note(response.redirected, response.url);
  });
});

describe('XMLHttpRequest', () => {
  async function exchange(note, plan, prepare = () => {}, afterSend = () => {}) {
    const xhr = new XMLHttpRequest();
    noteEvents(note, xhr, XHR_EVENTS, () => [xhr.readyState, xhr.status]);
    xhr.open('POST', endpoint(plan));
    prepare(xhr);
    const ended = next(xhr, 'loadend');
    xhr.send('body');
    afterSend(xhr);
    await ended;
    note(xhr.response);
  }

  complies('fires its events in order for each outcome', async (note) => {
    for (const plan of ['200', '500', 'drop']) await exchange(note, plan);
    await exchange(note, 'hang', (xhr) => (xhr.timeout = 10));
    await exchange(note, 'hang', undefined, (xhr) => xhr.abort());
    for (const type of ['json', 'arraybuffer']) await exchange(note, '200', (xhr) => (xhr.responseType = type));
  });

  complies("tells of an upload only the app's own listeners", async (note) => {
    await exchange(note, '200', ({ upload }) => {
      noteEvents(note, upload, 'loadstart load loadend', (event) => event.loaded);
      upload.onload = () => note('handler');
      upload.onloadend = null;
      note(upload.onloadend, typeof upload.onload);
    });
  });

  complies('works synchronously, subclassed and reused', async (note) => {
    class Own extends XMLHttpRequest {}
    const xhr = new Own();
    xhr.onreadystatechange = () => note(xhr.readyState);
    for (const plan of ['201', '409']) {
      xhr.open('post', endpoint(plan), false);
      xhr.send();
      note(xhr.status, xhr instanceof Own, new XMLHttpRequest().constructor === XMLHttpRequest, XMLHttpRequest.DONE);
    }
  });

  complies('throws on misuse', async (note) => {
    const xhr = new XMLHttpRequest();
    for (const misuse of [
      () => xhr.send(),
      () => xhr.open(),
      () => xhr.open('TRACE', '/'),
      () => XMLHttpRequest(),
      () => xhr.abort.call({}),
    ])
      note(await outcomeOf(misuse));
  });
});

describe('messages', () => {
  complies('a socket opens, talks and closes', async (note) => {
    const socket = new WebSocket(`ws://${location.host}/counter`);
    noteEvents(note, socket, 'open message error close', (event) => event.data ?? event.code);
    note(await outcomeOf(() => socket.send('too early')), socket.readyState === WebSocket.CONNECTING);
    await next(socket, 'message');
    socket.send(new Uint8Array(2));
    await next(socket, 'message');
    socket.close(4000);
    await next(socket, 'close');
    note(await outcomeOf(() => new WebSocket('ftp://localhost')));
  });

  complies('an event stream reaches only the listeners that are left', async (note) => {
    const stream = new EventSource(endpoint('events'));
    const removed = () => note('removed');
    stream.addEventListener('progress', removed);
    stream.removeEventListener('progress', removed);
    noteEvents(note, stream, 'open message progress', (event) => event.data);
    await next(stream, 'progress');
    stream.close();
    note(stream.readyState, Object.keys(stream));
  });

  complies('a beacon is queued or refused', async (note) => {
    for (const args of [[endpoint(), 'x'], [endpoint(), new Uint8Array(1e6)], ['ftp://localhost'], []])
      note(await outcomeOf(() => navigator.sendBeacon(...args)));
  });
});
