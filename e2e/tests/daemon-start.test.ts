import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { BIN, Project } from '../testing/project.ts';
import { eventually } from '../testing/rig.ts';

let project: Project;
beforeEach(async () => {
  project = await Project.create();
});
afterEach(() => project.remove());

const call = () => project.cli('call', 'tools');
const daemon = () => JSON.parse(project.read('.reticle/daemon.json'));
const isListening = (port) => fetch(`http://127.0.0.1:${port}/sdk.js`).then(Boolean, () => false);

it('ends with one daemon when ten processes start it at once', async () => {
  const starts = await Promise.all(Array.from({ length: 10 }, call));
  expect(starts.map(({ code }) => code)).toEqual(Array(10).fill(0));
  // A second daemon would have found the port taken, and published another.
  expect(daemon().port).toBe(Number(project.env.RETICLE_PORT));
  await project.cli('stop');
  expect(await isListening(project.env.RETICLE_PORT)).toBe(false);
});

it('starts over the lock and the file that a killed daemon left', async () => {
  await call();
  const { pid } = daemon();
  process.kill(pid, 'SIGKILL');
  expect((await call()).code).toBe(0);
  expect(daemon().pid).not.toBe(pid);
});

it('takes a free port when its own is taken', async () => {
  const squatter = createServer().listen(Number(project.env.RETICLE_PORT), '127.0.0.1');
  await once(squatter, 'listening');
  expect((await call()).code).toBe(0);
  expect(daemon().port).not.toBe(Number(project.env.RETICLE_PORT));
  squatter.close();
});

it('gives way to a new daemon when .reticle/ is deleted', async () => {
  await call();
  const old = daemon();
  rmSync(join(project.root, '.reticle'), { recursive: true });
  await eventually(async () => !(await isListening(old.port)));
  expect((await call()).code).toBe(0);
  expect(existsSync(join(project.root, '.reticle/reticle.db'))).toBe(true);
});

it('sets a damaged log aside, and tells the agent', async () => {
  project.write('.reticle/reticle.db', 'garbage '.repeat(1000));
  expect(JSON.parse((await call()).stdout).notice).toContain('damaged');
  const aside = readdirSync(join(project.root, '.reticle')).find((name) => name.includes('damaged'));
  expect(readFileSync(join(project.root, '.reticle', aside), 'utf8')).toBe('garbage '.repeat(1000));
});

it('sets aside a log whose damage shows only in use', async () => {
  await project.cli('call', 'feedback', '{"kind":"idea","text":"before"}');
  await project.cli('stop');
  await eventually(() => !existsSync(join(project.root, '.reticle/reticle.db-wal')));
  // The head of the page that holds the table of events.
  const path = join(project.root, '.reticle/reticle.db');
  const [{ rootpage }] = await project.json('query', "select rootpage from sqlite_schema where name = 'events'");
  const spoiled = readFileSync(path).fill(0xff, (rootpage - 1) * 4096, (rootpage - 1) * 4096 + 100);
  writeFileSync(path, spoiled);

  const give = () => project.json('call', 'feedback', '{"kind":"bug","text":"after"}');
  await eventually(async () => (await give()).notice?.includes('damaged'));
  const aside = readdirSync(join(project.root, '.reticle')).find((name) => /damaged.*db$/.test(name));
  // Opening a log counts as a change in its header.
  const withoutHeader = (bytes) => bytes.subarray(100);
  expect(withoutHeader(readFileSync(join(project.root, '.reticle', aside))).equals(withoutHeader(spoiled))).toBe(true);
});

// Permissions bind root, which CI may be, only once it has given up the capability to override them.
const BOUND = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];

it.runIf(process.platform === 'linux')('names a read-only folder, and recovers when it can be written', async () => {
  const folder = join(project.root, '.reticle');
  function run(...args) {
    const [command, ...rest] = [...BOUND, process.execPath, BIN, ...args];
    return spawnSync(command, rest, { cwd: project.root, env: project.env, encoding: 'utf8' });
  }
  const refusal = { status: 2, stderr: expect.stringMatching(/\.reticle.* cannot be (written|opened).*permissions/) };
  mkdirSync(folder, { mode: 0o555 });
  expect(run('call', 'tools')).toMatchObject(refusal);
  chmodSync(folder, 0o755);
  expect(run('call', 'tools').status).toBe(0);

  await project.cli('stop');
  await eventually(() => !existsSync(join(folder, 'daemon.json')));
  chmodSync(folder, 0o555);
  const refused = [run('call', 'tools'), run('query', 'select 1')];
  chmodSync(folder, 0o755);
  expect(refused).toMatchObject([refusal, refusal]);
});

it.skipIf(process.platform === 'win32')('names a disk with no room, and recovers when there is some', async () => {
  const { stderr } = spawnSync('sh', ['-c', `ulimit -f 8; "${process.execPath}" "${BIN}" call tools`], {
    cwd: project.root,
    env: project.env,
    encoding: 'utf8',
  });
  expect(stderr).toMatch(/cannot be written.*disk space/);
  expect((await call()).code).toBe(0);
});

it('names the wrong field of .reticle.json', async () => {
  project.write('.reticle.json', '{ "prot": 1 }');
  expect((await call()).stderr).toMatch(/\.reticle\.json has no field .*prot.*port/);
});

it('refuses an empty entry under ignore, which would excuse every failure', async () => {
  project.write('.reticle.json', '{ "ignore": [""] }');
  expect((await call()).stderr).toMatch(/\.reticle\.json: ignore\.0 /);
});

it('never dirties the work tree', async () => {
  project.git('init');
  await call();
  expect(project.git('status', '--porcelain', '--untracked-files=all', '.reticle')).toBe('');
});
