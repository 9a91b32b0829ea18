// The commands among pipes, files and variables. The flows are a program's, which need no browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { BIN, Project } from '../testing/project.ts';

const COMMAND = 'echo "${GREETING:-hello} world"';

let project: Project;
const configure = (more = {}) => project.write('.reticle.json', JSON.stringify({ commands: [COMMAND], ...more }));

async function run(args: string[], { env = {}, stdout = 'pipe' as 'pipe' | 'closed' | number } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], {
    cwd: project.root,
    env: { ...project.env, ...env },
    stdio: ['ignore', stdout === 'closed' ? 'pipe' : stdout, 'pipe'],
  });
  if (stdout === 'closed') child.stdout.destroy();
  const streams = stdout === 'pipe' ? [child.stdout, child.stderr] : [child.stderr];
  const [[code], ...texts] = await Promise.all([once(child, 'exit'), ...streams.map((stream) => text(stream))]);
  return { code, output: texts.join('') };
}

beforeAll(async () => {
  project = await Project.create();
  const steps = [{ assert: { allOf: [{ text: 'hello world' }, { exit: 0 }] } }];
  project.write('.reticle/flows/greet.json', JSON.stringify({ start: { command: COMMAND }, steps }));
  project.commitAll();
});
beforeEach(() => configure());
afterAll(() => project.remove());

it('keeps its exit code and writes its report when the reader has gone', async () => {
  configure({ reset: 'exit 1' });
  expect(await run(['verify', '--junit', 'report.xml'], { stdout: 'closed' })).toEqual({ code: 1, output: '' });
  expect(project.read('report.xml')).toContain('errors="1"');
});

it('stops watching when the reader has gone', async () => {
  expect(await run(['watch'], { stdout: 'closed' })).toEqual({ code: 0, output: '' });
});

it.runIf(existsSync('/dev/full'))('fails when its output cannot be written', async () => {
  for (const args of [['query', 'select 1', '--csv'], ['audit']])
    expect(await run(args, { stdout: openSync('/dev/full', 'w') })).toEqual({
      code: 1,
      output: expect.stringMatching(/^reticle: The output could not be written: ENOSPC.*\n$/),
    });
});

it.each([
  ['reset', 1000, ['verify', '--flow', 'greet', '--junit', 'report.xml'], 'The reset command failed'],
  ['start', 1500, ['verify', '--flow', 'page', '--junit', 'report.xml'], 'ended before it served'],
  ['start', 1500, ['watch'], 'could not be started'],
])('hides a secret that no flow names in what a failing %s prints (%#)', async (setting, shown, args, complaint) => {
  // The cut falls inside the first copy.
  const dots = '.'.repeat(shown - 36);
  configure({ [setting]: `printf '%s${dots}%s' "$RETICLE_SECRET_DB" "$RETICLE_SECRET_DB" >&2; exit 1` });
  project.write('.reticle/flows/page.json', '{"start":{"path":"/"},"steps":[{"assert":{"text":"a"}}]}');
  onTestFinished(() => rmSync(join(project.root, '.reticle/flows/page.json')));
  const { output } = await run(args, { env: { RETICLE_SECRET_DB: `${setting}-plum-walnut-quince` } });
  expect(output).toContain(complaint);
  await run(['export', 'out.db']);
  expect(output + project.read('report.xml') + project.read('out.db')).not.toContain('quince');
});

it("runs a program with its caller's variables, and none that only the daemon has", async () => {
  await run(['stop']);
  const env = { GREETING: 'broken' };
  expect((await run(['verify'], { env })).code).toBe(1);
  expect((await run(['verify'])).code).toBe(0);
  expect((await run(['call', 'flow_replay', '{"flowName":"greet"}'])).code).toBe(0);
  const lease = JSON.stringify({ action: 'acquire', command: COMMAND, until: { text: 'ahoy world' } });
  expect((await run(['call', 'lease', lease], { env: { GREETING: 'ahoy' } })).code).toBe(0);
});

it("exports over an earlier export, and never over another project's log", async () => {
  project.write('other/package.json', '{}');
  expect((await run(['export', 'twice.db'])).code).toBe(0);
  expect((await run(['export', 'twice.db', '--root', 'other'])).code).toBe(0);
  expect(await run(['export', '.reticle/reticle.db', '--root', 'other'])).toEqual({
    code: 2,
    output: expect.stringContaining("is a project's log"),
  });
});

it('audits every file that it is given', async () => {
  const log = ['--db', '.reticle/reticle.db'];
  expect(await run(['audit', '--db', 'lost.db', ...log])).toMatchObject({ code: 2 });
  expect(await project.json('audit', ...log, ...log)).toMatchObject([{ differing: [] }, { differing: [] }]);
});

it('takes SQL that starts with a comment', async () => {
  expect(await project.json('query', '-- one=1\nselect 1 as one')).toEqual([{ one: 1 }]);
});
