import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { WebSocket } from 'ws';
import { PACKAGE } from '../testing/project.ts';
import { eventually, startRig } from '../testing/rig.ts';

const label = (word) => `import { useState } from 'react';
import { reticle } from 'reticle/sdk';
export function Label() {
  const [shown, show] = useState('');
  return <>
    <button onClick={() => (reticle.signal('shown'), show('${word} ' + performance.now()))}>Show</button>
    <button onClick={() => import('./lazy.js').then(({ text }) => show(text))}>Load</button>
    <p>{shown}</p>
  </>;
}`;

const FILES = {
  'vite.config.js': `import react from '@vitejs/plugin-react';
    import { reticle } from 'reticle/vite';
    export default { plugins: [reticle(), react()] };`,
  'index.html': `<!doctype html><meta http-equiv="Content-Security-Policy" content="connect-src 'self'">
    <script>console.error('first line')</script>
    <script src="/library.js"></script>
    <div id="root"></div><script type="module" src="/src/main.jsx"></script>`,
  'src/main.jsx': `import { createRoot } from 'react-dom/client';
    import './style.css';
    import { Label } from './Label.jsx';
    createRoot(document.getElementById('root')).render(<Label />);`,
  'public/library.js': 'globalThis.version = 1;',
  'src/Label.jsx': label('first'),
  'src/lazy.js': `await fetch('/index.html?from-lazy'); export const text = 'loaded';`,
  'src/style.css': `@import './colours.css';`,
  'src/colours.css': 'p { color: teal }',
  'src/reticle-dev.js': `import { registerStore } from 'reticle/sdk'; registerStore('dev', () => ({ loaded: true }));`,
};

let rig;
let tab;
const click = (name, until) =>
  tab.call('act_and_wait', { target: { role: 'button', name }, action: 'click', until, timeout_ms: 20_000 });
const shows = (contains) => click('Show', { kind: 'text', contains });

beforeAll(async () => {
  rig = await startRig('', (project) => Object.entries(FILES).forEach(([path, text]) => project.write(path, text)));
  tab = await rig.open();
});
afterAll(() => rig?.stop());

it("runs before the app's first line, under a policy that allows only its own origin", async () => {
  const { logs } = await tab.call('console', { since: 0 });
  expect(logs.map(({ text }) => text)).toContain('first line');
});

it('names the line and the component of an element', async () => {
  const found = await tab.call('inspect', { target: { role: 'button', name: 'Show' } });
  expect(JSON.stringify(found)).toMatch(/"src\/Label.jsx:6".*"Label"|"Label".*"src\/Label.jsx:6"/);
});

it('loads src/reticle-dev', async () => {
  await eventually(async () => (await tab.call('state', { store: 'dev', path: 'loaded' })).value);
});

it('follows an action through import()', async () => {
  const until = { allOf: [{ net: { urlContains: 'from-lazy' } }, { kind: 'text', contains: 'loaded' }] };
  expect(await click('Load', until)).toMatchObject({ verified: 'yes' });
});

it('tells which files were served, with what they pulled in', async () => {
  const { modules, always } = await (await fetch(`${rig.origin}/@reticle/served`)).json();
  expect(Object.keys(modules['/src/style.css'])).toEqual(['src/style.css', 'src/colours.css']);
  expect(Object.keys(always).sort()).toEqual(['index.html', 'vite.config.js']);
});

describe('after an edit', () => {
  it('judges the new code, however soon the call comes', async () => {
    for (const word of ['second', 'third', 'fourth']) {
      rig.project.write('src/Label.jsx', label(word));
      expect(await shows(word)).toMatchObject({ verified: 'yes' });
    }
  });

  it('judges the new code after a full reload', async () => {
    rig.project.write('src/main.jsx', `${FILES['src/main.jsx']}\ndocument.title = 'reloaded';`);
    expect(await shows('fourth')).toMatchObject({ verified: 'yes' });
    expect(await tab.page.title()).toBe('reloaded');
  });

  it('is never yes while a module does not compile, and recovers', async () => {
    const isRefused = async () => {
      const verdict = await tab.call('assert', {
        predicate: { kind: 'element', query: { name: 'Show' } },
        timeout_ms: 20_000,
      });
      expect(verdict.verified).toMatch(/^(no|unknown)$/);
      expect(JSON.stringify(verdict)).toContain('src/Label.jsx:4');
    };
    rig.project.write('src/Label.jsx', label('broken').replace('const [', 'const const ['));
    await isRefused();
    rig.project.write('src/colours.css', 'p { color: plum }');
    await isRefused();
    await tab.page.reload();
    await isRefused();
    rig.project.write('src/Label.jsx', label('mended'));
    expect(await shows('mended')).toMatchObject({ verified: 'yes' });
  });

  it('is never yes on a public script that has changed, until the page is reloaded', async () => {
    rig.project.write('public/library.js', 'globalThis.version = 2;');
    const verdict = await click('Show', { signal: 'shown' });
    expect(verdict.verified).not.toBe('yes');
    expect(JSON.stringify(verdict)).toContain('public/library.js has changed');
    await tab.call('navigate', { reload: true, timeout_ms: 20_000 });
    expect(await shows('mended')).toMatchObject({ verified: 'yes' });
  });

  it('does not reload for a file under .reticle or one that no page uses', async () => {
    await tab.page.evaluate(() => (globalThis.mark = true));
    rig.project.write('.reticle/flows/index.html', '<p>');
    rig.project.write('src/unused.js', '');
    expect(await click('Show', { signal: 'shown' })).toMatchObject({ verified: 'yes' });
    expect(await tab.page.evaluate(() => globalThis.mark)).toBe(true);
  });
});

it('builds for production with no SDK and no stamp, and the app still runs', async () => {
  const { root, env } = rig.project;
  execFileSync(process.execPath, [join(PACKAGE, 'node_modules/vite/bin/vite.js'), 'build'], { cwd: root, env });
  const files = readdirSync(join(root, 'dist'), { recursive: true }).filter((name) => /\.\w+$/.test(name));
  expect(files.map((name) => readFileSync(join(root, 'dist', name), 'utf8')).join()).not.toMatch(/reticle/i);

  const page = await rig.browser.newPage();
  await page.route('**/*', (route) =>
    route.fulfill({ path: join(root, 'dist', new URL(route.request().url()).pathname) }),
  );
  await page.goto(`${rig.origin}/index.html`);
  await page.getByText('Show').click();
  await page.getByText('mended').waitFor();
  await page.close();
});

it('gives each page of a desktop build with a relative base a path to the SDK', () => {
  const { root, env } = rig.project;
  rig.project.write('windows/about.html', '<!doctype html><head></head><h1>About</h1>');
  rig.project.write(
    'desktop.config.js',
    `import { reticle } from 'reticle/vite';
    export default { base: './', plugins: [reticle({ desktop: true })], build: { rollupOptions: { input: 'windows/about.html' } } };`,
  );
  const args = [join(PACKAGE, 'node_modules/vite/bin/vite.js'), 'build', '--config', 'desktop.config.js'];
  execFileSync(process.execPath, args, { cwd: root, env });
  const [, src] = /<script src="(.*?)"/.exec(readFileSync(join(root, 'dist/windows/about.html'), 'utf8'));
  expect(readFileSync(join(root, 'dist/windows', src), 'utf8')).toContain('__reticleOptions');
});

it('refuses a page of another origin, and says so when no tab is connected', async () => {
  await tab.close();
  const socket = new WebSocket(`${rig.origin}/@reticle/socket`, { origin: 'http://shop.test' });
  expect(await new Promise((done) => socket.on('error', ({ message }) => done(message)))).toContain('403');
  expect(await eventually(async () => (await rig.call('sessions')).why)).toMatch(/http:\/\/shop\.test.*"origins"/);
});

it('judges the new code after an edit with inject: false too', async () => {
  const connect = "import { reticle } from 'reticle/sdk'; reticle.connect({ url: '/@reticle/socket' });";
  rig.project.stopServing();
  rig.project.write('vite.config.js', FILES['vite.config.js'].replace('reticle()', 'reticle({ inject: false })'));
  rig.project.write('src/main.jsx', connect + FILES['src/main.jsx']);
  const origin = await rig.project.serve();
  await (await rig.browser.newPage()).goto(origin);
  tab = { call: rig.call };
  expect(await shows('mended')).toMatchObject({ verified: 'yes' });
  for (const word of ['fifth', 'sixth', 'seventh']) {
    rig.project.write('src/Label.jsx', label(word));
    expect(await shows(word)).toMatchObject({ verified: 'yes' });
  }
  // The bundled SDK holds its extras itself.
  expect(await rig.call('inspect', { target: { text: 'seventh' } })).toHaveProperty('styles');
});

it.each([{ usePolling: true, interval: 500 }, null])('judges the new code when server.watch is %j', async (watch) => {
  rig.project.stopServing();
  for (const page of rig.browser.contexts().flatMap((context) => context.pages())) await page.close();
  const server = `server: ${JSON.stringify({ watch })}, plugins`;
  rig.project.write('vite.config.js', FILES['vite.config.js'].replace('plugins', server));
  for (const path of ['src/main.jsx', 'src/Label.jsx']) rig.project.write(path, FILES[path]);
  const url = await rig.project.serve();
  const { sessionId } = await rig.call('lease', { action: 'acquire', url, timeout_ms: 30_000 });
  tab = { call: (tool, args) => rig.call(tool, { ...args, sessionId }) };
  expect(await shows('first')).toMatchObject({ verified: 'yes' });
  rig.project.write('src/Label.jsx', label('second'));
  expect(await shows('second')).toMatchObject({ verified: 'yes' });
  await tab.call('lease', { action: 'release' });
});
