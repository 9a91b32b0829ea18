import axios from 'axios';
import ky from 'ky';
import { allOf, click, clickAndHearBack, SAVED, STORED, type Cases } from '../case.ts';
import { api, go, hopeful, notes, say, send, wait } from '../kit.ts';

const saveNote = (url: string) => send(url);

export const cases: Cases = {
  'a write through a shared helper': {
    app: (isBroken) => hopeful(() => saveNote(notes(isBroken))),
    explains: {
      evidence: { status: 500, body: '{"message":"Refused"}' },
      failedAt: /^src\/kit\.ts:\d+$/,
      calledFrom: 'src/groups/requests.ts:6',
    },
  },
  'a Request object': {
    app: (isBroken) =>
      go(() => fetch(new Request(api('notes'), { method: 'POST', body: isBroken ? '{"n":"2"}' : '{"n":2}' }))),
    ask: { net: { url: '/api/notes', requestMatches: { n: 2 } } },
  },
  'a refusal in a 200': { app: (isBroken) => hopeful(() => send(api('notes', isBroken ? 'refusal' : 'data'))) },
  'a dropped connection': {
    app: (isBroken) => hopeful(() => send(api('notes', isBroken ? 'drop' : '200')).catch(() => {})),
  },
  'a write that times out, and one that the app cancels': {
    app: (isBroken) =>
      hopeful(() => {
        const cancel = new AbortController();
        setTimeout(() => isBroken || cancel.abort(), 50);
        const signal = isBroken ? AbortSignal.timeout(50) : cancel.signal;
        return fetch(api('notes', 'hang'), { method: 'POST', signal }).catch(() => {});
      }),
  },
  'an abort once the status is known': {
    app: (isBroken) =>
      hopeful(async () => {
        const cancel = new AbortController();
        await fetch(api('notes', isBroken ? 'slow-500' : 'lines'), { method: 'POST', signal: cancel.signal });
        cancel.abort();
      }),
    ask: (tab, isBroken) => click(tab, isBroken ? SAVED : STORED),
    explains: { evidence: { status: 500 } },
  },
  'an XHR that is aborted once its status is known': {
    app: (isBroken) =>
      hopeful(() => {
        const xhr = new XMLHttpRequest();
        xhr.open('POST', api('notes', isBroken ? 'slow-500' : 'lines'));
        xhr.onreadystatechange = () => xhr.readyState === xhr.HEADERS_RECEIVED && xhr.abort();
        xhr.send();
      }),
  },
  'a failed call in a tRPC batch': {
    app: (isBroken) => hopeful(() => send(api('trpc', isBroken ? 'batch' : 'data')).then((answer) => answer.json())),
  },
  'the next part of an upload is no retry': {
    app: (isBroken) =>
      hopeful(async () => {
        for (const part of [1, isBroken ? 2 : 1])
          await fetch(`${api('upload', '500,200')}&partNumber=${part}`, { method: 'PUT', body: new Blob([`${part}`]) });
      }),
  },
  'the next range of an upload is no retry': {
    app: (isBroken) =>
      hopeful(async () => {
        for (const range of ['0-0', isBroken ? '1-1' : '0-0']) {
          const headers = { 'Content-Range': `bytes ${range}/2`, 'X-Request-Id': crypto.randomUUID() };
          await fetch(api('upload', '500,200'), { method: 'PUT', headers, body: new Blob(['a']) });
        }
      }),
  },
  'the next offset of an XHR upload is no retry': {
    app: (isBroken) =>
      hopeful(async () => {
        for (const offset of ['0', isBroken ? '1' : '0']) {
          const xhr = new XMLHttpRequest();
          xhr.open('PATCH', api('upload', '500,200'));
          xhr.setRequestHeader('Upload-Offset', offset);
          xhr.send(new Uint8Array(1));
          await new Promise((done) => (xhr.onloadend = done));
        }
      }),
  },
  'errors of a GraphQL query, and of a mutation': {
    app: (isBroken) =>
      hopeful(() => send(api('graphql', 'errors'), { query: `${isBroken ? 'mutation' : 'query'} Notes { notes }` })),
  },
  'a read that is not found, and a write': {
    app: (isBroken) => hopeful(() => fetch(api('notes', '404'), { method: isBroken ? 'DELETE' : 'GET' })),
  },
  'a streamed answer that fails late': {
    app: (isBroken) => hopeful(() => send(api('notes', isBroken ? 'lines-cut' : 'lines'))),
  },
  'a failing beacon, and a failing write': {
    app: (isBroken) => hopeful(() => (navigator.sendBeacon(api('visits', '500'), 'x'), send(notes(isBroken)))),
  },
  'a twin of a failed write is no retry': {
    app: (isBroken) =>
      hopeful(async () => {
        const url = api('notes', '500@300,200');
        const first = send(url);
        await (isBroken ? wait(50) : first);
        await send(url);
      }),
  },
  'a write to another id is no retry': {
    app: (isBroken) =>
      hopeful(async () => {
        for (const id of [1, isBroken ? 2 : 1])
          await fetch(`${api('notes', '500,200')}&id=${id}`, { method: 'DELETE' });
      }),
  },
  'a retry after a long pause': {
    app: (isBroken) =>
      hopeful(async () => {
        const url = api('notes', isBroken ? '503' : '503,200');
        if (!(await send(url)).ok) await wait(1500).then(() => send(url));
      }),
  },
  'a write that is never answered': {
    app: (isBroken) => hopeful(() => send(api('notes', isBroken ? 'hang' : '200@1300'))),
    broken: 'unknown',
    explains: { evidence: { pending: true } },
  },
  'a write long after the verdict': {
    app: (isBroken) => hopeful(() => wait(1400).then(() => send(notes(isBroken)))),
    ask: (tab) => clickAndHearBack(tab, SAVED, '/api/notes'),
  },
  'a write to another URL': {
    app: (isBroken) => go(() => send(api(isBroken ? 'memos' : 'notes'))),
    ask: STORED,
    explains: { nearest: { url: /^\/api\/memos/ } },
  },
  'a failure that the claim names, beside one that it does not': {
    app: (isBroken) => go(() => send(api('names', '409')).then(() => (say('Taken'), send(notes(isBroken))))),
    ask: allOf({ net: { url: '/api/names', status: 409 } }, { text: 'Taken' }),
  },
  'axios renews a token in an interceptor': {
    app(isBroken) {
      const client = axios.create();
      client.interceptors.request.use(async (config) => (await wait(20), config));
      client.interceptors.response.use(undefined, async ({ config }) => {
        await axios.post(api('token'));
        return axios(config).catch(() => {});
      });
      hopeful(async () => await client.post(api('notes', isBroken ? '401' : '401,200'), { title: 'Tea' }));
    },
    explains: { failedAt: /^src\/groups\/requests\.ts:\d+$/ },
  },
  'ky retries by itself': {
    app: (isBroken) =>
      hopeful(() => ky.put(api('notes', isBroken ? '503' : '503,503,200'), { json: { title: 'Tea' } }).catch(() => {})),
  },
  'ky sends JSON': {
    app: (isBroken) => go(() => ky.post(api('notes'), { json: { title: isBroken ? '' : 'Tea' } }).json()),
    ask: { net: { requestMatches: { title: 'Tea' }, responseMatches: { state: 'stored' }, count: 1 } },
  },
  'a handler that only logs its crash': {
    app: (isBroken) => go(() => (isBroken ? console.error('No note is open') : say())),
    ask: (tab) => click(tab, SAVED),
    explains: { because: 'The claim is not true.', also: ['console.error: No note is open'] },
  },
};
