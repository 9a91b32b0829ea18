import { allOf, click, GO, SAVED, type Cases } from '../case.ts';
import { add, api, go, has, hopeful, notes, pageWith, say, send, starve } from '../kit.ts';

const form = (action: string) =>
  add('form', { method: 'post', action, innerHTML: '<input name="title" value="Tea"><button>Go</button>' });
const onward = () => `${api('notes', 'redirect')}&to=${encodeURIComponent(pageWith('next'))}`;
const LINK = { role: 'link' };

/** The browser gives up such a navigation without a word, and the page must go on as before. */
const staying = (plan: string) => ({
  app(isBroken: boolean) {
    add('a', { href: api('report', plan), textContent: 'Export', onclick: () => void say('Exporting') });
    hopeful(() => send(api('notes', isBroken ? 'drop' : '200')).catch(() => {}));
  },
  async ask(tab) {
    await tab.call('act_and_wait', { target: LINK, action: 'click', timeout_ms: 1500 });
    return click(tab, SAVED);
  },
});

export const cases: Cases = {
  'a link to a page that writes on load': {
    app: (isBroken) =>
      has('next') ? (say(), send(notes(isBroken))) : add('a', { href: pageWith('next'), textContent: 'Next' }),
    ask: (tab) => tab.call('act_and_wait', { target: LINK, action: 'click', until: SAVED, timeout_ms: 20_000 }),
  },
  'a link to a page that crashes': {
    app: (isBroken) =>
      has('next') ? (say(), isBroken && JSON.parse('{')) : add('a', { href: pageWith('next'), textContent: 'Next' }),
    ask: (tab) => tab.call('act_and_wait', { target: LINK, action: 'click', until: SAVED, timeout_ms: 20_000 }),
  },
  'a form post': {
    app: (isBroken) => (has('next') ? say('Thanks') : form(isBroken ? api('notes', 'error-page') : onward())),
    ask: (tab) => click(tab, allOf({ text: 'Thanks' }, { net: { method: 'POST', requestMatches: { title: 'Tea' } } })),
    explains: { evidence: { method: 'POST', status: 500 } },
  },
  'a write and then a scripted redirect': {
    app: (isBroken) =>
      has('next') ? say() : go(() => send(notes(isBroken)).then(() => location.assign(pageWith('next')))),
    ask: allOf(SAVED, { route: 'next' }),
  },
  'a scripted redirect that does not wait for the body': {
    app: (isBroken) =>
      has('next')
        ? say()
        : go(async () => {
            await send(api('notes', isBroken ? 'late-refusal' : 'late-ok'));
            location.assign(pageWith('next'));
            // The new document is then ready before the body can be read.
            starve(200);
          }),
  },
  'a page that leaves before its write is answered': {
    app: (isBroken) =>
      has('next')
        ? say()
        : go(async () => {
            const saving = send(api('notes', isBroken ? 'hang' : '200'));
            if (!isBroken) await (await saving).text();
            location.assign(pageWith('next'));
          }),
    broken: 'unknown',
  },
  'a guard that sends the visitor on': {
    app: (isBroken) =>
      has('login') ||
      (has('next')
        ? isBroken && setTimeout(() => location.replace('/?broken&login'), 100)
        : go(() => location.assign(pageWith('next')))),
    ask: { route: 'next' },
    broken: 'no or unknown',
  },
  'a form that only reloads its page': {
    app(isBroken) {
      if (isBroken) say();
      form('').onsubmit = (event) => isBroken || (event.preventDefault(), say());
      document.forms[0].method = 'get';
      document.forms[0].innerHTML =
        [...new URLSearchParams(location.search)]
          .map(([name, value]) => `<input type="hidden" name="${name}" value="${value}">`)
          .join('') + '<input type="hidden" name="q"><button>Go</button>';
    },
    broken: 'unknown',
  },
  'a note that must survive a reload': {
    app: (isBroken) => (say(localStorage.note ?? 'Empty'), hopeful(() => isBroken || (localStorage.note = 'Tea'))),
    ask: async (tab) => (await click(tab, SAVED), tab.call('navigate', { reload: true, until: { text: 'Tea' } })),
  },
  'a link to an attachment': {
    app: (isBroken) => add('a', { href: api('report', isBroken ? 'empty' : 'attachment'), textContent: 'Export' }),
    ask: (tab) => click(tab, { download: 'a.csv' }, LINK),
  },
  'a form that is answered with no content': {
    app: (isBroken) => (form(api('notes', isBroken ? 'error-page' : 'empty')).onsubmit = () => say()),
  },
  'a download link in a row that stops the click': {
    app(isBroken) {
      const row = add('p', { innerHTML: `<a download="a.csv" href="${api('report', 'attachment')}">Export</a>` });
      row.onclick = (event) => (isBroken ? event.preventDefault() : event.stopPropagation());
    },
    ask: (tab) => click(tab, { download: 'a.csv' }, LINK),
  },
  'after a link to an attachment': staying('attachment'),
  'after a link that answers with no content': staying('empty'),
  'back to a page that writes on load': {
    app: (isBroken) =>
      has('next')
        ? go(() => ((sessionStorage.isBack = true), history.back()))
        : sessionStorage.isBack
          ? (say(), send(notes(isBroken)))
          : add('a', { href: pageWith('next'), textContent: 'First' }),
    async ask(tab) {
      await tab.call('act_and_wait', { target: LINK, action: 'click', timeout_ms: 20_000 });
      return tab.call('act_and_wait', { target: GO, action: 'click', until: SAVED, timeout_ms: 20_000 });
    },
  },
};
