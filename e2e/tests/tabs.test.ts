// What becomes of a verdict when its tab is copied, hidden, edited, frozen or closed, or lies in a stranger's frame.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Project } from '../testing/project.ts';
import { eventually, startRig, type Rig } from '../testing/rig.ts';

const GO = { target: { text: 'Go' }, action: 'click' };
const PATIENTLY = { timeout_ms: 20_000 };

const handler = (body: string) => `
  document.querySelector('button').onclick = () => { const say = (text) => document.body.append(text + ' '); ${body} };
  import.meta.hot.accept();`;

const page = (body: string) => `<!doctype html><html><head></head><body>${body}</body></html>`;
const inline = (script: string) => page(`<button onclick="${script}">Go</button>`);

function writeApp(project: Project): void {
  project.write('vite.config.js', `import { reticle } from 'reticle/vite'; export default { plugins: [reticle()] };`);
  project.write('index.html', inline("this.after('Saved')"));
  project.write('hot.html', page('<button>Go</button><script type="module" src="/hot.js"></script>'));
  project.write('hot.js', handler("say('First')"));
  project.write('frames.html', inline("requestAnimationFrame(() => requestAnimationFrame(() => this.after('Saved')))"));
  project.write('freezing.html', inline("this.after('Saved'); setTimeout(() => { for (;;); }, 100)"));
  project.write(
    'endless.html',
    inline("this.after('Saved'); navigator.locks.request('a', () => navigator.locks.request('a', () => {}))"),
  );
  project.write(
    'cached.html',
    page(`<script>onpageshow = (e) => e.persisted && document.body.append('Restored')</script>
    <a href="/back.html">Next</a><button onclick="fetch('/none', { method: 'POST' }); this.after('Saved')">Go</button>`),
  );
  // The plugin puts the SDK into HTML only.
  project.write(
    'public/stranger.svg',
    `<svg xmlns="http://www.w3.org/2000/svg"><script>
    heard = []; onmessage = ({ data }) => heard.push(data);
    parent.postMessage({ __reticleFrame: { frame: 'stranger', pass: 'wrong' } }, '*'); parent.postMessage('knocked', '*');
  </script></svg>`,
  );
  project.write('back.html', inline('history.back()'));
  project.write(
    'outer.html',
    page('<script>document.write(`<iframe src="http://localhost:${location.port}/?inner"></iframe>`)</script>'),
  );
}

let rig: Rig;
beforeAll(async () => {
  rig = await startRig('', writeApp);
});
afterAll(() => rig.stop());

async function open(path: string) {
  const tab = await rig.open(path);
  onTestFinished(() => tab.close());
  return tab;
}

const sessionsAt = async (part: string) =>
  ((await rig.call('sessions')).sessions ?? []).filter(({ url }) => url.includes(part));

test('a duplicated tab is a session of its own, and proves nothing for the first', async () => {
  const tab = await open('/');
  await tab.call('navigate', { reload: true });
  // A tab that is opened this way starts with a copy of sessionStorage, as a duplicate does.
  await tab.page.evaluate('void open(location.href + "&copy")');
  const copy = await eventually(async () => (await sessionsAt('&copy'))[0]);
  expect(copy.sessionId).not.toBe(tab.sessionId);
  expect(await rig.call('act_and_wait', { ...GO, sessionId: copy.sessionId, until: { text: 'Saved' } })).toMatchObject({
    verified: 'yes',
  });
  expect(await tab.call('assert', { predicate: { text: 'Saved' } })).toMatchObject({ verified: 'no' });
});

test('a verdict right after an edit is about the new code, or reports its compile error', async () => {
  const tab = await open('/hot.html');
  const click = (text: string) => tab.call('act_and_wait', { ...GO, until: { text }, ...PATIENTLY });
  expect(await click('First')).toMatchObject({ verified: 'yes' });
  rig.project.write('hot.js', handler("say('Second')"));
  expect(await click('First')).not.toMatchObject({ verified: 'yes' });
  rig.project.write('hot.js', handler("say('Third'"));
  expect(await click('Second')).toMatchObject({ verified: 'unknown', failedAt: expect.stringContaining('hot.js') });
  rig.project.write('hot.js', handler("say('Fourth')"));
  expect(await click('Fourth')).toMatchObject({ verified: 'yes' });
  // An update may take longer than a target is waited for.
  rig.project.write('hot.js', `await new Promise((done) => setTimeout(done, 3500));${handler("say('Fifth')")}`);
  expect(await click('Fifth')).toMatchObject({ verified: 'yes' });
});

test('a tab that draws no frames still gets its verdict, with a warning', async () => {
  const context = await rig.browser.newContext();
  onTestFinished(() => context.close());
  // Headless Chromium never hides a tab, so this does to the page what hiding does.
  await context.addInitScript(
    'Object.defineProperty(document, "hidden", { value: true }); { let id = 0; requestAnimationFrame = () => ++id }',
  );
  await (await context.newPage()).goto(`${rig.origin}/frames.html`);
  const { sessionId } = await eventually(async () => (await sessionsAt('frames.html'))[0]);
  expect(await rig.call('act_and_wait', { ...GO, sessionId, until: { text: 'Saved' }, ...PATIENTLY })).toMatchObject({
    verified: 'yes',
    warning: expect.stringContaining('background'),
  });
});

test('a page that freezes after showing success is unknown', async () => {
  const tab = await open('/freezing.html');
  expect(await tab.call('act_and_wait', { ...GO, until: { text: 'Saved' }, timeout_ms: 1000 })).toMatchObject({
    verified: 'unknown',
    because: expect.stringContaining('hung'),
  });
});

test.for(['closes', 'crashes'])('a page that %s with work pending is unknown', async (end) => {
  const tab = await open('/endless.html');
  const devtools = await tab.page.context().newCDPSession(tab.page);
  const verdict = tab.call('act_and_wait', { ...GO, until: { text: 'Saved' }, timeout_ms: 3000 });
  await tab.page.getByText('Saved').waitFor();
  await tab.call('snapshot');
  void (end === 'closes' ? tab.page.close() : devtools.send('Page.crash')).catch(() => {});
  expect(await verdict).toMatchObject({ verified: 'unknown' });
});

test('a page that comes back from the back/forward cache keeps its session and its eyes', async () => {
  const browser = await chromium.launch({
    executablePath: process.env.RETICLE_BROWSER,
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
  });
  onTestFinished(() => browser.close());
  // The dev server's client would reload the restored page.
  const tab = await browser.newPage();
  await tab.route('**/@vite/client', (route) => route.fulfill({ contentType: 'text/javascript', body: 'throw 0' }));
  await tab.goto(`${rig.origin}/cached.html`);
  const { sessionId } = await eventually(async () => (await sessionsAt('cached.html'))[0]);
  const act = (step: object, until: object) => rig.call('act_and_wait', { ...step, sessionId, until, ...PATIENTLY });
  await act({ target: { text: 'Next' }, action: 'click' }, { route: 'back.html' });
  expect(await act(GO, { text: 'Restored' })).toMatchObject({ verified: 'yes' });
  expect(await act(GO, { text: 'Saved' })).toMatchObject({ verified: 'no', evidence: { status: 404 } });
});

test("a frame of the project is part of its page's session", async () => {
  const tab = await open('/outer.html');
  expect(await tab.call('act_and_wait', { ...GO, until: { text: 'Saved' }, ...PATIENTLY })).toMatchObject({
    verified: 'yes',
  });
  expect(await sessionsAt('?inner')).toEqual([]);
});

test('a frame tells a page of another project nothing, and is a session of its own', async () => {
  await open('/');
  const html = page(
    `<script>heard = []; onmessage = ({ data }) => heard.push(data)</script><iframe src="${rig.origin}/?embedded"></iframe>`,
  );
  const other = createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(html),
  );
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const embedder = await rig.browser.newPage();
  onTestFinished(() => embedder.close().finally(() => other.close()));
  await embedder.goto(`http://127.0.0.1:${other.address().port}`);

  const { sessionId } = await eventually(async () => (await sessionsAt('?embedded'))[0]);
  expect(await rig.call('act_and_wait', { ...GO, sessionId, until: { text: 'Saved' }, ...PATIENTLY })).toMatchObject({
    verified: 'yes',
  });
  expect(await embedder.evaluate('heard')).toEqual([]);
});

test('a frame that has no pass is not let in, and stays a blind spot', async () => {
  const tab = await open('/');
  await tab.page.evaluate(() => {
    document.body.append(
      Object.assign(document.createElement('iframe'), { src: `http://localhost:${location.port}/stranger.svg` }),
    );
    return new Promise((done) => addEventListener('message', done));
  });
  expect(await tab.call('act_and_wait', { ...GO, until: { text: 'Saved' }, ...PATIENTLY })).toMatchObject({
    coverage: { unseen: [expect.stringContaining('cross-origin frame')] },
  });
  expect(await tab.page.frames()[1].evaluate('heard')).toEqual([]);
});
