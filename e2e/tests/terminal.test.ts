import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { BIN, PACKAGE, Project } from '../testing/project.ts';
import { eventually } from '../testing/rig.ts';

const NOTES = 'node notes.mjs';
const WATCHED = `node node_modules/reticle/dist/cli.js spawn -- node menu.mjs`;
const NPM_INIT = 'mkdir fresh && cd fresh && npm init';
const SHELL = 'PS1="$ " bash --norc';
const GRACEFUL = `node -e 'process.on("SIGINT", () => process.exit(0)).stdin.resume(); console.log("Serving")'`;
const SLOW = `node -e 'process.stdout.write("Deploying... "); setTimeout(() => {}, 60000)'`;
const WIPING = 'printf "> "; read -r x; printf "Saved\\n\\033[H\\033[2JMenu> "; read -r x';
const PLAIN = ['node menu.mjs', 'sh unlock.sh', 'sh login.sh', 'cat', 'yes', 'no-such-program'];
const COMMANDS = [NOTES, WATCHED, NPM_INIT, SHELL, GRACEFUL, SLOW, `${SLOW} | cat`, WIPING, ...PLAIN];
const PATIENT = { timeout_ms: 30_000 };

let project, client, call;

beforeAll(async () => {
  project = await Project.create(join(PACKAGE, 'e2e/programs'));
  project.write('.reticle.json', JSON.stringify({ commands: COMMANDS }));
  ({ client, call } = await connectAgent(project));
});
afterEach(async () => {
  for (const { sessionId } of (await call('sessions')).sessions) await call('lease', { action: 'release', sessionId });
});
afterAll(async () => {
  await client.close();
  await project.remove();
});

const start = (command, until, rest = PATIENT) => call('lease', { action: 'acquire', command, until, ...rest });
const type = (text, until, rest = PATIENT) => call('act_and_wait', { action: 'type', args: { text }, until, ...rest });
const press = (key, until) => call('act_and_wait', { action: 'press', args: { key }, until, ...PATIENT });
const stored = () =>
  readdirSync(join(project.root, '.reticle'))
    .map((name) => readFileSync(join(project.root, '.reticle', name), 'latin1'))
    .join();
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

describe('verdicts', () => {
  test('prove text, a written file and an exit code', async () => {
    expect((await start(NOTES)).tree).toBe('Notes is ready\nnotes>');
    const saved = { allOf: [{ text: 'Saved note 1' }, { file: { path: 'notes.json', matches: { notes: ['milk'] } } }] };
    expect(await type('add milk\n', saved)).toMatchObject({ verified: 'yes', grade: 'consequence' });
    expect(await type('quit 0\n', { exit: 0 })).toMatchObject({ verified: 'yes', evidence: { exit: { code: 0 } } });
    expect(await type('count\n', { text: 'notes' })).toMatchObject({
      verified: 'no',
      because: expect.stringContaining('has exited'),
    });
  });

  test('are not proved by an echo, by old text, by an old file or by a channel that a terminal lacks', async () => {
    project.write('old.txt', 'from an earlier run');
    await start(NOTES);
    const brief = { timeout_ms: 250 };
    expect((await type('all done\n', { text: 'all done' }, brief)).verified).toBe('unknown');
    expect((await call('assert', { predicate: { text: 'all done' } })).because).toMatch(/echo/);
    expect((await type('nothing\n', { text: 'Notes is ready' }, brief)).verified).toBe('unknown');
    expect((await call('assert', { predicate: { file: 'old.txt' } })).because).toMatch(/did not write/);
    expect((await call('assert', { predicate: { net: { count: 0 } } })).because).toMatch(/no such channel/);
    expect((await call('assert', { predicate: { file: '../home/x' } })).error).toMatch(/inside the project/);
  });

  test('count text that the program repeats after its echo', async () => {
    await start('cat');
    expect((await type('hello\n', { text: 'hello' })).verified).toBe('yes');
    expect(await press('Control+C', { exit: { signal: 'SIGINT' } })).toMatchObject({ verified: 'yes' });
  });

  test('are not proved by a typed line that the shell draws again', async () => {
    await start(SHELL, { text: '$' });
    expect((await type('echo built\n', { text: 'built' })).verified).toBe('yes');
    expect((await type('echo built\n', { text: 'built' })).verified).toBe('yes');
    const redrawn = await type('false && echo tested /usr/l\t\t\n', { text: 'tested' }, { timeout_ms: 300 });
    expect(redrawn.verified).toBe('unknown');
    expect((await call('snapshot')).tree.match(/tested/g)).toHaveLength(2);
  });

  test('see text that is cleared at once', async () => {
    await start(WIPING, { text: '>' });
    expect((await type('y\n', { text: 'Saved' })).verified).toBe('yes');
    expect((await call('snapshot')).tree).toBe('Menu>');
  });

  test("are on the program's ending, and not on that of the shell that started it", async () => {
    await start(GRACEFUL, { text: 'Serving' });
    expect((await press('Control+C', { exit: 0 })).verified).toBe('yes');
  });

  test.runIf(process.platform === 'linux').each([SLOW, `${SLOW} | cat`])(
    'are unknown while an unfinished line only looks like a prompt: %s',
    async (command) => {
      await start(command, { text: 'Deploying' });
      expect((await call('assert', { predicate: { text: 'Deployed' }, timeout_ms: 100 })).verified).toBe('unknown');
    },
  );

  test('are no for a wrong answer, and unknown for a slow one', async () => {
    await start(NOTES);
    await type('count\n', { text: 'You have 0 notes' });
    const wrong = await call('assert', { predicate: { text: 'You have 7 notes' } });
    expect(wrong).toMatchObject({ verified: 'no', nearest: expect.stringContaining('You have 0 notes') });
    expect(await type('backup\n', { text: 'Backed up' }, { timeout_ms: 400 })).toMatchObject({
      verified: 'unknown',
      because: expect.stringContaining('pending'),
    });
  });

  test.runIf(process.platform === 'linux')('see a crash that follows the claimed text, and name its line', async () => {
    await start(NOTES);
    expect(await type('publish\n', { text: 'Published' })).toMatchObject({
      verified: 'no',
      failedAt: 'notes.mjs:19',
      evidence: { exit: { code: 1 }, output: expect.stringContaining('TypeError') },
    });
  });

  test.runIf(process.platform === 'linux')('are unknown at a prompt while a server has yet to answer', async () => {
    const server = createServer((socket) => socket.on('error', () => {})).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await start(NOTES);
    await type(`upload ${server.address().port}\n`);
    expect(await call('assert', { predicate: { text: 'Uploaded' }, timeout_ms: 100 })).toMatchObject({
      verified: 'unknown',
      evidence: { pending: 'the program has a network connection open' },
    });
  });

  test('are withdrawn by a crash that comes later', async () => {
    await start(NOTES);
    const first = await type('remind\n', { text: 'Reminder set' });
    const withdrawn = async () => (first.retracted ?? (await call('observe')).retracted)?.[0];
    const verdict = first.verified === 'yes' ? await eventually(withdrawn) : first;
    expect(verdict).toMatchObject({ verified: 'no', evidence: { exit: { code: 1 } } });
  });

  test('accept a failure only when the claim names it', async () => {
    await start(NOTES);
    expect((await type('quit 3\n', { exit: 3 })).verified).toBe('yes');
    await call('lease', { action: 'release' });
    await start(NOTES);
    expect((await type('quit 3\n', { kind: 'exit' })).verified).toBe('no');
  });

  test('say that a program could not start', async () => {
    const reply = await start('no-such-program');
    expect(reply).toMatchObject({ verified: 'no', because: 'The program could not be started.' });
    expect(reply.evidence.output).toMatch(/no-such-program.*not found/);
  });
});

describe('programs', () => {
  test('a full-screen menu shows its choice, and takes the arrow keys that it asked for', async () => {
    await start('node menu.mjs');
    expect((await press('ArrowDown', { text: 'Choice 2 of 3' })).verified).toBe('yes');
    expect((await call('snapshot')).tree).toBe('Choice 2 of 3\n\n    Apples\n    «Pears»\n    Plums');
    expect((await press('Enter', { allOf: [{ text: 'You chose Pears' }, { exit: 0 }] })).verified).toBe('yes');
  });

  test('npm init writes the answers that it was given', async () => {
    expect((await start(NPM_INIT, { text: 'package name:' })).verified).toBe('yes');
    expect((await type('pantry\n', { text: 'version:' })).verified).toBe('yes');
    while (!(await call('snapshot')).tree.includes('Is this OK?')) await press('Enter');
    const written = { allOf: [{ exit: 0 }, { file: { path: 'fresh/package.json', matches: { name: 'pantry' } } }] };
    expect((await type('yes\n', written)).verified).toBe('yes');
  });

  test('what is typed with the echo off reaches no reply and no file', async () => {
    await start('sh unlock.sh');
    const replies = [await type('open-sesame-42\n', { text: 'Unlocked' }), await call('snapshot')];
    expect(replies[0].verified).toBe('yes');
    expect(JSON.stringify(replies)).toMatch(/Unlocked with \[REDACTED/);
    expect(JSON.stringify(replies) + stored()).not.toContain('sesame');
  });

  test.runIf(process.platform === 'linux')('a secret that is typed too early or too late is hidden too', async () => {
    await start('sh login.sh', { text: 'User:' });
    const replies = [
      await type('ann\nfig-tree-early\nwhoami\n', { exit: 0 }),
      await type('fig-tree-late\n'),
      await call('snapshot'),
    ];
    expect(replies[0].verified).toBe('yes');
    expect(replies[2].tree).toContain('whoami');
    expect(JSON.stringify(replies) + stored()).not.toContain('fig-tree');
  });

  test('a flood leaves few rows, proves no absence, and can be interrupted', async () => {
    const { sessionId, verified } = await start(
      'yes',
      { text: { contains: 'error', absent: true } },
      { timeout_ms: 700 },
    );
    expect(verified).toBe('unknown');
    const interrupt = { action: 'press', args: { key: 'c', modifiers: ['Control'] }, until: { kind: 'exit' } };
    expect((await call('act_and_wait', { ...interrupt, ...PATIENT })).verified).toBe('yes');
    const sql = `select sum(length(data)) as chars from events where session = '${sessionId}'`;
    expect((await project.json('query', sql))[0].chars).toBeLessThan(10_000);
  });

  test('only a listed command is started', async () => {
    const refusal = await start(`${NOTES}; touch started`);
    expect(refusal).toMatchObject({ error: expect.stringContaining('not listed'), details: { commands: COMMANDS } });
    expect(existsSync(join(project.root, 'started'))).toBe(false);
  });
});

describe.runIf(process.platform === 'linux')('no process is left behind', () => {
  async function startFamily() {
    await start(NOTES);
    const { evidence } = await type('sync\n', { text: 'Syncing' });
    const pids = evidence.text.match(/\d+/g);
    expect(pids.map(isRunning)).toEqual([true, true]);
    return pids;
  }

  test('by a release, even one that detached', async () => {
    const pids = await startFamily();
    await call('lease', { action: 'release' });
    await eventually(() => !pids.some(isRunning));
  });

  test('by a daemon that is killed', async () => {
    const pids = await startFamily();
    process.kill((await project.json('status')).pid, 'SIGKILL');
    await eventually(() => !pids.some(isRunning));
  });
});

describe('reticle spawn', () => {
  test("makes a session that outlives its program, and exits with the program's code", async () => {
    const args = [BIN, 'spawn', '--json', '--linger', '0.5', '--', 'node', 'notes.mjs'];
    const child = spawn(process.execPath, args, { cwd: project.root, env: project.env });
    const exit = once(child, 'exit');
    const { sessionId } = JSON.parse(String((await once(child.stdout, 'data'))[0]));
    await eventually(async () => (await call('sessions')).sessions.some((session) => session.sessionId === sessionId));
    expect((await type('quit 4\n', { exit: 4 })).verified).toBe('yes');
    expect((await exit)[0]).toBe(4);
  });

  test('shows a person the screen with a status line, and passes on their keys', async () => {
    const person = await start(WATCHED, { allOf: [{ text: 'waiting for an agent' }, { text: 'Choice 1' }] });
    const [, sessionId] = /«\s*Reticle · (\w+)/.exec(person.tree);
    const down = { action: 'press', args: { key: 'ArrowDown' }, ...PATIENT };
    expect((await call('act_and_wait', { ...down, sessionId, until: { text: 'Choice 2' } })).verified).toBe('yes');
    expect((await call('assert', { predicate: { text: 'agent: press "ArrowDown"' }, ...PATIENT })).pass).toBe(true);
    expect((await press('ArrowDown', { text: 'Choice 3' })).verified).toBe('yes');
    expect((await press('Enter', { text: 'exited with code 0' })).verified).toBe('yes');
    expect((await press('Space', { exit: 0 })).verified).toBe('yes');
  });
});

test('audit recomputes every verdict', async () => {
  const { code, stdout } = await project.cli('audit', '--json');
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, differing: [], uncheckable: [] });
});
