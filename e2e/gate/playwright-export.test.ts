// An exported test gives the answer that a replay of its flow gives.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { PACKAGE, Project } from '../testing/project.ts';

const PAGE = `<!doctype html>
<label>Name * <input id="first" value="Ann"></label> <label>Last name <input></label>
<label>Mail <input id="mail" type="email" value="ann@"></label>
<div contenteditable data-testid="note">Dear</div>
<button hidden>Show all</button>
<button onclick="shown.textContent = [first.value, mail.value, document.querySelector('div').textContent].join('|')">Show</button>
<button onclick="setTimeout(() => setTimeout(() => console.error('late'), 200), 200)">Break</button>
<button onclick="fetch('/api'); setTimeout(() => fetch('/api'), 400)">Twice</button>
<p id="shown"></p>`;

const click = (text, until) => ({ action: 'click', target: { text }, until });
const type = (target, text) => ({ action: 'type', target, args: { text } });
const QUIET = { kind: 'console', level: 'error', absent: true };
const FLOWS = {
  typing: [
    type({ label: 'Name' }, 'ie'),
    type({ label: 'Mail' }, 'example.com'),
    type({ testid: 'note' }, 'est'),
    click('Show', { allOf: [{ text: 'Annie|ann@example.com|Dearest' }, QUIET] }),
    { action: 'press', target: { label: 'Name' }, args: { key: 'Mod+a' } },
    type({ label: 'Name' }, 'Bo'),
    click('Show', { text: 'Bo|ann' }),
  ],
  'late-error': [click('Break', QUIET)],
  'late-request': [click('Twice', { kind: 'net', urlContains: '/api', count: 1 })],
};

it('finds, types and waits as a replay does', async () => {
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(PAGE));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const project = await Project.create();
  onTestFinished(() => (server.close(), project.remove()));
  project.env.RETICLE_URL = `http://127.0.0.1:${server.address().port}`;
  for (const [name, steps] of Object.entries(FLOWS)) {
    project.write(`.reticle/flows/${name}.json`, JSON.stringify({ start: { path: '/' }, steps }));
    const { source } = await project.json('flow', 'export', name);
    // An unexpected failure costs a new worker and browser.
    project.write(`tests/${name}.spec.js`, name === 'typing' ? source : source.replace(/^test\(/m, 'test.fail('));
  }
  project.write(
    'playwright.config.js',
    'export default { workers: 1, expect: { timeout: 1000 }, use: { launchOptions: { executablePath: process.env.RETICLE_BROWSER } } };',
  );
  const args = [join(PACKAGE, 'node_modules/@playwright/test/cli.js'), 'test', '--reporter=json'];
  const report = await new Promise<string>((done) =>
    execFile(process.execPath, args, { cwd: project.root, env: project.env }, (_error, stdout) => done(stdout)),
  );
  const errors = JSON.parse(report).suites.map(({ specs: [{ title, tests }] }) => [
    title,
    tests[0].results[0].error?.message,
  ]);
  expect(Object.fromEntries(errors)).toEqual({
    typing: undefined,
    'late-error': expect.stringMatching(/Received: \S*1/),
    'late-request': expect.stringMatching(/Received: \S*2/),
  });
});
