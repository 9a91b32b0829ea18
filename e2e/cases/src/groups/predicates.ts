// Each kind of predicate, in the spellings that agents send, and each way to ask.
import { registerStore, reticle } from 'reticle/sdk';
import { createStore } from 'zustand/vanilla';
import { act, allOf, click, GO, NO_ERRORS, SAVED, STORED, timeoutFor, type Cases } from '../case.ts';
import { add, api, go, hopeful, notes, say, send, wait } from '../kit.ts';

function cart() {
  const store = createStore(() => ({ lines: [] as string[] }));
  registerStore('cart', store);
  return store;
}

const CLICK = { target: GO, action: 'click' };

export const cases: Cases = {
  'a signal with data': {
    app: (isBroken) => go(() => reticle.signal('paid', { total: isBroken ? 0 : 12, tags: ['tea'], id: 'a' })),
    ask: {
      type: 'signal',
      name: 'paid',
      count: 1,
      dataMatches: { total: { $gte: 1 }, tags: { $contains: 'tea' }, id: '*' },
    },
    explains: { nearest: { data: { total: 0 } } },
  },
  'a predicate sent as a string': {
    app: (isBroken) => go(() => reticle.signal(isBroken ? 'payed' : 'paid')),
    ask: (tab) => tab.call('act_and_wait', { ...CLICK, predicate: '{"signal":"paid"}' }),
  },
  'no request at all': {
    app: (isBroken) => go(() => (say('Too short'), isBroken && setTimeout(() => send(api('notes')), 300))),
    ask: { allOf: [{ text: 'Too short' }, { net: { url: '/api/notes', count: 0 } }] },
  },
  'a value in a body': {
    app: (isBroken) => go(() => send(api('notes', isBroken ? 'data' : '200'))),
    ask: { anyOf: [{ net: { bodyContains: 'stored' } }, { net: { bodyContains: 'errors' } }] },
  },
  'a warning': {
    app: (isBroken) => go(() => console[isBroken ? 'log' : 'warn']('Only %d left', 3)),
    ask: { kind: 'console', level: 'warn', contains: 'Only 3 left' },
  },
  'a length in a store': {
    app(isBroken) {
      const store = cart();
      go(() => store.setState({ lines: isBroken ? ['Tea', 'Tea'] : ['Tea'] }));
    },
    ask: { kind: 'state', path: 'lines.length', equals: 1 },
  },
  'a store that is a getter': {
    app(isBroken) {
      let total = 0;
      registerStore('cart', () => ({ total }));
      go(() => wait(100).then(() => (total += isBroken ? 1 : 12)));
    },
    ask: { state: { store: 'cart', path: 'total', equals: 12 } },
  },
  'JSON in local storage': {
    app: (isBroken) => go(() => (isBroken ? sessionStorage : localStorage).setItem('draft', '{"title":"Tea"}')),
    ask: { storage: { area: 'local', key: 'draft', equals: { title: 'Tea' } } },
  },
  'a cookie that is removed': {
    app(isBroken) {
      document.cookie = 'theme=dark';
      go(() => (say(), isBroken || cookieStore.delete('theme')));
    },
    ask: { storage: { area: 'cookies', key: 'theme', absent: true } },
  },
  'a cookie that only the server can read': {
    async app(isBroken) {
      if (isBroken) await send(api('session', 'login'));
      else document.cookie = 'sid=1';
      hopeful(() => isBroken || cookieStore.delete('sid'));
    },
    ask: allOf(SAVED, { storage: { area: 'cookies', key: 'sid', absent: true } }),
    broken: 'unknown',
  },
  'a stored null': {
    app: (isBroken) => go(() => localStorage.setItem('user', isBroken ? '{}' : 'null')),
    ask: { storage: { area: 'local', key: 'user', equals: null } },
  },
  'a fragment': {
    app: (isBroken) => go(() => (location.hash = isBroken ? 'a' : 'billing')),
    ask: { route: '#billing' },
  },
  'query fields beside the kind': {
    app(isBroken) {
      const next = Object.assign(go(undefined, 'Next'), { disabled: true });
      go(() => wait(50).then(() => (next.disabled = isBroken)));
    },
    ask: { kind: 'element', role: 'button', name: 'Next', state: 'enabled' },
  },
  'a count with attributes and styles': {
    app: (isBroken) =>
      go(() =>
        [1, 2].map((n) =>
          add('mark', { textContent: 'Hit', title: 'hit', style: `color: ${isBroken && n > 1 ? 'blue' : 'red'}` }),
        ),
      ),
    ask: { element: { by: 'text', value: 'Hit', count: 2, attrs: { title: 'hit' }, styles: { color: 'red' } } },
  },
  'a row that comes back': {
    app(isBroken) {
      const row = say('Tea');
      go(() => (row.remove(), isBroken && setTimeout(() => document.body.append(row), 300)));
    },
    ask: { not: { text: 'Tea' } },
  },
  'an animation that completes': {
    app(isBroken) {
      add('style', {
        textContent: `@keyframes pop { to { scale: 2 } } p { animation: pop 150ms ${isBroken ? 'infinite' : ''} }`,
      });
      go(say.bind(null, 'New'));
    },
    ask: { animation: { name: 'pop', completed: true } },
  },
  'a download': {
    app: (isBroken) =>
      go(() =>
        Object.assign(document.createElement('a'), {
          href: URL.createObjectURL(new Blob(['a'])),
          download: isBroken ? 'undefined' : 'notes.csv',
        }).click(),
      ),
    ask: { download: '.csv' },
  },
  'a quiet time': {
    app: (isBroken) =>
      hopeful(() => isBroken && setInterval(() => say(crypto.randomUUID().replace(/\W|\d/g, '')), 100)),
    ask: allOf(SAVED, { kind: 'settled', quietMs: 1500 }),
    broken: 'unknown',
  },
  'a disabled button': { app: (isBroken) => (hopeful(() => {}).disabled = isBroken) },
  'steps whose first write fails': {
    app: (isBroken) => (go(() => send(notes(isBroken)), 'First'), go(() => say())),
    ask: (tab) => act(tab, { steps: [{ target: { text: 'First' }, action: 'click' }, CLICK] }, SAVED),
  },
  'steps with claims of their own': {
    app: (isBroken) => go(() => (say(isBroken ? 'Shut' : 'Open'), go(() => send(api('notes')), 'Send'))),
    ask: (tab) =>
      act(tab, {
        steps: [
          { ...CLICK, until: { text: 'Open' } },
          { target: { text: 'Send' }, action: 'click', until: STORED },
        ],
      }),
    explains: { stalled_at: 0 },
  },
  "assert waits for the last action's work": {
    app: (isBroken) => hopeful(() => wait(300).then(() => send(notes(isBroken)))),
    ask: async (tab) => (await tab.call('act', CLICK), tab.call('assert', { until: SAVED })),
  },
  'assert looks back to since': {
    app: (isBroken) => (go(() => isBroken && console.error('Lost'), 'First'), go(() => say())),
    async ask(tab) {
      const { since } = await click(tab, undefined, { text: 'First' });
      await click(tab, SAVED);
      const latest = await tab.call('assert', { predicate: NO_ERRORS });
      return latest.pass ? tab.call('assert', { predicate: NO_ERRORS, since }) : {};
    },
  },
  'assert with no action covers the load': {
    app: (isBroken) => isBroken && console.error('No config'),
    ask: (tab) => tab.call('assert', { predicate: NO_ERRORS }),
  },
  'wait_for outlasts the work': {
    app: (isBroken) => go(() => isBroken || wait(1300).then(() => say())),
    async ask(tab) {
      const { since } = await tab.call('act', CLICK);
      const { pass } = await tab.call('wait_for', { predicate: SAVED, since, timeout_ms: timeoutFor(tab) });
      return { verified: pass ? 'yes' : 'no' };
    },
  },
};
