// Cross-origin frames that run the SDK: the same dev server under its other name.
import { act, allOf, click, GO, SAVED, STORED, type Cases } from '../case.ts';
import { add, api, beat, go, has, heartbeat, hopeful, notes, pageWith, say, send, wait, warmedUp } from '../kit.ts';

const otherOrigin = () => `http://${location.hostname === 'localhost' ? '127.0.0.1' : 'localhost'}:${location.port}`;

async function embed(parameter = 'framed'): Promise<HTMLIFrameElement> {
  const frame = add('iframe', { title: 'Payment', src: otherOrigin() + pageWith(parameter) });
  await new Promise((done) => addEventListener('message', ({ data }) => data === parameter && done(data)));
  return frame;
}

const announce = (parameter = 'framed') => parent.postMessage(parameter, '*');

/** An app whose frame runs `inside`, and whose page runs `outside` once the frame is up. */
const framed =
  (inside: (isBroken: boolean) => unknown, outside?: (frame: HTMLIFrameElement, isBroken: boolean) => unknown) =>
  async (isBroken: boolean) =>
    has('framed') ? (await inside(isBroken), announce()) : embed().then((frame) => outside?.(frame, isBroken));

const flash = (toast: Element) => wait(50).then(() => toast.remove());
const onMessage = (word: string, run: () => unknown) =>
  addEventListener('message', ({ data }) => data === word && run());

export const cases: Cases = {
  'a button in a frame': {
    app: framed((isBroken) => hopeful(() => wait(200).then(() => send(notes(isBroken))))),
    explains: { evidence: { status: 500 }, calledFrom: /^src\/groups\/frames\.ts:\d+$/ },
  },
  'the page asks its frame to write': {
    app: framed(
      (isBroken) => onMessage('pay', () => wait(200).then(() => send(notes(isBroken)))),
      (frame) => hopeful(() => frame.contentWindow?.postMessage('pay', '*')),
    ),
  },
  'the page asks a frame that is still joining': {
    app(isBroken) {
      if (has('framed')) {
        onMessage('pay', () => wait(200).then(() => send(notes(isBroken))));
        announce();
      } else {
        Object.assign(globalThis, { embed });
        hopeful(() => window[0]?.postMessage('pay', '*'));
      }
    },
    async ask(tab) {
      // The page needs the extras to let a frame in.
      await tab.page.route(/extras/, (route) => wait(1500).then(() => route.continue()));
      await tab.page.evaluate('embed().then(() => {})');
      return tab.call('act_and_wait', { target: GO, action: 'click', until: SAVED, timeout_ms: 20_000 });
    },
  },
  'a frame asks its page to write, and is removed': {
    app: framed(
      () => go(() => parent.postMessage('paid', '*')),
      (frame, isBroken) =>
        onMessage('paid', () => (frame.remove(), say(), wait(200).then(() => send(notes(isBroken))))),
    ),
  },
  'a frame with a failing poll': {
    app: framed(
      (isBroken) => (
        setInterval(() => heartbeat().then(() => parent.postMessage('tick', '*')), 60),
        hopeful(() => send(notes(isBroken))),
        warmedUp()
      ),
      () => onMessage('tick', beat),
    ),
  },
  'a brief toast in a frame, and one that was there already': {
    app: framed((isBroken) => (isBroken ? (say(), go(() => say('Busy'))) : go(() => flash(say())))),
    broken: 'unknown',
  },
  'absence in a frame': {
    app: framed((isBroken) => go(() => send(api('notes')).then(() => isBroken && say('Declined')))),
    ask: allOf(STORED, { text: 'Declined', absent: true }),
  },
  'a ref from the snapshot': {
    app: framed(
      (isBroken) => add('input', { ariaLabel: 'Card', oninput: () => isBroken || say() }),
      () => add('input', { ariaLabel: 'Card' }),
    ),
    async ask(tab) {
      await tab.call('wait_for', { predicate: { element: { label: 'Card', count: 2 } }, timeout_ms: 20_000 });
      const [{ tree }, { count }] = [await tab.call('snapshot'), await tab.call('query', { label: 'Card' })];
      const ref = /iframe "Payment" \(ref=e\d+\)\n {2}- textbox "Card" \(ref=(e\d+)\)/.exec(tree)?.[1];
      const { error } = await tab.call('act', { target: { label: 'Card' }, action: 'focus' });
      if (count !== 2 || !ref || !/several frames/.test(error)) return { tree, count, error };
      return act(tab, { ref, action: 'fill', args: { value: '4' } }, SAVED);
    },
  },
  'a frame under a cover': {
    app: framed(
      () => hopeful(() => {}),
      (_frame, isBroken) => isBroken && add('div', { style: 'position: fixed; inset: 0' }),
    ),
    explains: { occluded: true },
  },
  'a frame that moves on to another page': {
    app: framed((isBroken) =>
      has('next') ? (say(), send(notes(isBroken))) : go(() => location.assign(pageWith('next'))),
    ),
    ask: (tab) => tab.call('act_and_wait', { target: GO, action: 'click', until: SAVED, timeout_ms: 20_000 }),
  },
  'a click opens a frame that writes on load': {
    app: (isBroken) => (has('framed') ? (say(), send(notes(isBroken))) : go(() => embed())),
    ask: (tab) => tab.call('act_and_wait', { target: GO, action: 'click', until: SAVED, timeout_ms: 20_000 }),
  },
  'a frame in a frame': {
    app: (isBroken) =>
      has('inner')
        ? (hopeful(() => send(notes(isBroken))), announce('inner'))
        : has('framed')
          ? embed('inner').then(() => announce())
          : embed(),
    ask: (tab) => click(tab, allOf(SAVED, { net: '/api/notes' })),
  },
};
