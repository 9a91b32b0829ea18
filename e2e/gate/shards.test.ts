// The example app's committed flows, as a CI job runs them.
import { execFile, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { BIN, EXAMPLE_APP, freePort, PACKAGE, Project } from '../testing/project.ts';
import { eventually } from '../testing/rig.ts';

const SHARDS = ['--db', 'shard-1.db', '--db', 'shard-2.db'];

let project: Project;
const gate = (...args) => project.cli('gate', '--since', 'HEAD', ...args);

/** Each shard starts with no log, as on a machine of its own. */
async function runShards(...url) {
  const codes = [];
  for (const shard of [1, 2]) {
    codes.push((await project.cli('verify', ...url, '--shard', `${shard}/2`, '--junit', `shard-${shard}.xml`)).code);
    await project.cli('export', `shard-${shard}.db`);
    await project.cli('stop');
    project.git('clean', '-fdx', '.reticle');
  }
  return codes;
}

beforeAll(async () => {
  project = await Project.create(EXAMPLE_APP);
  project.env.RETICLE_SECRET_PASSWORD = 'correct-horse';
  const vite = join(PACKAGE, 'node_modules/vite/bin/vite.js');
  project.write(
    '.reticle.json',
    JSON.stringify({ start: `node "${vite}" --host 127.0.0.1 --port ${await freePort()}` }),
  );
  project.commitAll();
});
afterAll(() => project.remove());

it('starts the app, passes on the files of both shards, and refuses when one is missing', async () => {
  expect(await runShards()).toEqual([0, 0]);
  await expect(fetch(`http://127.0.0.1:${/port (\d+)/.exec(project.read('.reticle.json'))[1]}`)).rejects.toThrow(
    'fetch failed',
  );
  expect(await gate(...SHARDS)).toMatchObject({ code: 0 });
  expect(await gate('--db', 'shard-1.db')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/unproved +remove-item[^]*reticle verify --changed/),
  });
  expect(await gate('--db', 'shard-1.db', '--db', 'lost.db')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lost.db'),
  });
});

it('queries both files as one, and writes nothing', async () => {
  const sql = "select db, flow, '=1+1' as text, -1 as number from runs where flow like '%-item' order by flow";
  expect((await project.cli('query', sql, '--csv', ...SHARDS)).stdout).toBe(
    "db,flow,text,number\nshard-1.db,add-item,'=1+1,-1\nshard-2.db,remove-item,'=1+1,-1\n",
  );
  expect(await project.cli('audit', '--db', 'shard-1.db')).toMatchObject({ code: 0 });
});

it("refuses a real regression from the shards' files", async () => {
  const store = project.read('src/store.ts');
  project.write('src/store.ts', store.replace('item.id !== id', 'item.id === id'));
  expect(await runShards()).toEqual([0, 1]);
  expect(project.read('shard-2.xml')).toMatch(
    /<testcase name="remove-item"[^]*<failure message="The claim is not true."/,
  );
  expect(await gate(...SHARDS)).toMatchObject({ code: 1, stdout: expect.stringMatching(/failing +remove-item/) });
  project.write('src/store.ts', store);
});

it('exports a Playwright test that runs, and names the claims that it cannot check', async () => {
  const env = { ...project.env, RETICLE_URL: await project.serve() };
  const { stderr } = await project.cli('flow', 'export', 'remove-item', '--out', 'tests/remove.spec.js');
  expect(stderr).toMatch(/cannot check remove-item, step 3: .*item-added/);
  project.write(
    'playwright.config.js',
    'export default { timeout: 120_000, use: { launchOptions: { executablePath: process.env.RETICLE_BROWSER } } };',
  );
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [join(PACKAGE, 'node_modules/@playwright/test/cli.js'), 'test'],
    { cwd: project.root, env },
  );
  expect(stdout).toContain('1 passed');
});

it('replays on save, after which the gate passes', async () => {
  for (const name of ['add-item', 'remove-item']) rmSync(join(project.root, `.reticle/flows/${name}.json`));
  const watch = spawn(process.execPath, [BIN, 'watch'], { cwd: project.root, env: project.env });
  let output = '';
  watch.stdout.on('data', (chunk) => (output += chunk));
  const passes = (times) => eventually(() => output.split('1 of 1 flows passed').length > times, 120_000);
  try {
    await passes(1);
    project.write('src/style.css', `${project.read('src/style.css')}\nh1 { color: teal; }\n`);
    await passes(2);
  } finally {
    watch.kill();
  }
  expect(await gate('--accept', 'add-item', '--accept', 'remove-item')).toMatchObject({ code: 0 });
});
