// Links and forms that load another document into a same-origin frame.
import { allOf, click, SAVED, type Cases } from '../case.ts';
import { add, api, hopeful, notes, say, send, wait } from '../kit.ts';

const THANKS = { text: 'Thanks' };
const LINK = { role: 'link' };
const FIELDS = '<input name="title" value="Tea"><button>Go</button>';
const posted = (isBroken: boolean) => api('notes', isBroken ? 'error-page@400' : 'page@400');

async function frameWith(srcdoc: string): Promise<HTMLIFrameElement> {
  const frame = add('iframe', { name: 'side', srcdoc });
  await new Promise((loaded) => (frame.onload = loaded));
  return frame;
}

export const cases: Cases = {
  'a form in a frame': {
    app: (isBroken) => frameWith(`<form method="post" action="${posted(isBroken)}">${FIELDS}</form>`),
    ask: THANKS,
    explains: { evidence: { method: 'POST', status: 500 } },
  },
  'a link in a frame': {
    app: (isBroken) => frameWith(`<a href="${api('help', isBroken ? '404@400' : 'page@400')}">Help</a>`),
    ask: (tab) => click(tab, allOf(THANKS, { net: { url: '/api/help', status: 200 } }), LINK),
  },
  'a form that posts into an empty hidden frame': {
    app(isBroken) {
      add('iframe', { name: 'side', hidden: true });
      add('form', {
        method: 'post',
        target: 'side',
        action: posted(isBroken),
        innerHTML: FIELDS,
        onsubmit: () => say(),
      });
    },
    ask: allOf(SAVED, { net: { method: 'POST', requestMatches: { title: 'Tea' }, count: 1 } }),
    explains: { evidence: { status: 500 } },
  },
  'a script that submits a form into a loaded frame': {
    async app(isBroken) {
      await frameWith('<p>Empty</p>');
      const form = add('form', { method: 'post', target: 'side', action: posted(isBroken) });
      hopeful(() => form.submit());
    },
    ask: allOf(SAVED, { net: { method: 'POST', count: 1 } }),
  },
  'a form whose frame loses its connection': {
    async app(isBroken) {
      await frameWith('<p>Empty</p>');
      const form = add('form', { method: 'post', target: 'side', action: api('notes', isBroken ? 'drop' : 'page') });
      hopeful(() => form.submit());
    },
    broken: 'unknown',
  },
  'a link into an empty frame, whose load starts a write': {
    app(isBroken) {
      add('iframe', { name: 'side' }).onload = () => wait(100).then(() => send(notes(isBroken)));
      add('a', { target: 'side', href: api('help', 'page@400'), textContent: 'Help' });
    },
    ask: (tab) => click(tab, THANKS, LINK),
  },
  'a download through a hidden frame': {
    app(isBroken) {
      add('iframe', { name: 'side', hidden: true });
      const action = api('report', isBroken ? 'empty' : 'attachment');
      add('form', { method: 'post', target: 'side', action, innerHTML: FIELDS });
    },
    ask: { download: 'a.csv' },
  },
  'a frame that is removed while it navigates': {
    async app(isBroken) {
      const frame = await frameWith('<p>Empty</p>');
      hopeful(async () => {
        frame.contentWindow?.location.assign(api('help', 'hang'));
        await send(notes(isBroken));
        frame.remove();
      });
    },
  },
};
