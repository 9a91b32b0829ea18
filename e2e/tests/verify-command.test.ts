// `reticle verify`, as a person at a terminal uses it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from '@lydell/node-pty';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { BIN, PACKAGE, Project } from '../testing/project.ts';

const HELP = { action: 'click', target: { role: 'button', name: 'Help' }, until: { signal: 'helped' } };

let project: Project;
let origin: string;
const verify = (...args) => project.cli('verify', origin, ...args);
const writeFlow = (name, steps, more = {}) =>
  project.write(`.reticle/flows/${name}.json`, JSON.stringify({ start: { path: '/' }, steps, ...more }));

beforeAll(async () => {
  project = await Project.create(join(PACKAGE, 'e2e/fixtures/notes'));
  project.commitAll();
  origin = await project.serve();
});
afterEach(() => rmSync(join(project.root, '.reticle/flows'), { recursive: true }));
afterAll(() => project.remove());

it('replays with --changed just what the gate would refuse, until it would not', async () => {
  const runsOf = async (flow) => (await project.json('query', `select id from runs where flow = '${flow}'`)).length;
  const save = (title) => [
    { action: 'fill', target: { label: 'Title' }, args: { value: title } },
    { action: 'click', target: { testid: 'save-note' }, until: { signal: 'saved' } },
  ];
  project.write('api.txt', 'one');
  writeFlow('help', [HELP], { covers: ['api.txt'] });
  writeFlow('note', save('Tea{{unique}}'));
  expect((await verify('--changed')).stdout).toContain('2 of 2 flows passed');
  expect(await verify('--changed')).toMatchObject({ code: 0, stdout: expect.stringContaining('already proved') });

  project.write('api.txt', 'two');
  expect((await verify('--changed')).stdout).toMatch(/^ok +help\n1 of 1 flows passed/);

  // It fails until the backend has this note, with no edit to any file.
  writeFlow('flaky', [{ assert: { text: 'Oats' } }]);
  expect((await verify('--flow', 'flaky')).code).toBe(1);
  await fetch(`${origin}/api/notes`, { method: 'POST', body: '{"title":"Oats"}' });
  expect((await verify('--changed')).code).toBe(0);
  expect(await runsOf('flaky')).toBe(4);
  expect((await project.cli('gate')).code).toBe(0);
});

it('starts from a storage state as Windows saves it, and never quotes a damaged one', async () => {
  const stored = (area, key) => ({ assert: { kind: 'storage', area, key, equals: 'ann' } });
  writeFlow('signed-in', [stored('local', 'user'), stored('cookies', 'who')]);
  const state = {
    cookies: [{ name: 'who', value: 'ann', domain: '127.0.0.1', path: '/' }],
    origins: [{ origin, localStorage: [{ name: 'user', value: 'ann' }] }],
  };
  project.write('state.json', `\uFEFF${JSON.stringify(state, null, 2).replaceAll('\n', '\r\n')}`);
  expect(await verify('--storage-state', 'state.json')).toMatchObject({ code: 0 });

  project.write('state.json', '{"cookies": [{"value": hunter2}]}');
  expect(await verify('--storage-state', 'state.json')).toEqual({
    code: 2,
    stdout: '',
    stderr: 'reticle: A storageState is JSON with "cookies" and "origins", as Playwright writes it.\n',
  });
});

it('shows a bar on a terminal, and leaves only the results', async () => {
  writeFlow('help', [HELP]);
  project.write('.reticle/flows/torn.json', '{');
  const args = [BIN, 'verify', new URL(origin).host, '--junit', 'report.xml'];
  const terminal = spawn(process.execPath, args, { cwd: project.root, env: project.env });
  let output = '';
  terminal.onData((text) => (output += text));
  expect(await new Promise((done) => terminal.onExit(done))).toMatchObject({ exitCode: 1 });

  expect(output).toContain('[##########..........] 1/2');
  const left = output.split('\r\n').map((line) => line.split('\r\x1b[K').at(-1));
  expect(left.slice(0, 4)).toEqual(['FAIL    torn', 'ok      help', '', 'torn']);
  expect(project.read('report.xml')).toContain('tests="2" failures="1"');
});
