import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connectAgent, connectOverHttp } from '../testing/agent.ts';
import { EXAMPLE_APP, freePort, Project } from '../testing/project.ts';
import { eventually, SIGN_IN } from '../testing/rig.ts';

let project, origin, agent;
const connected = async () => (await agent.call('sessions')).sessions.map(({ sessionId }) => sessionId);

beforeAll(async () => {
  project = await Project.create(EXAMPLE_APP);
  [origin, agent] = await Promise.all([project.serve(), connectAgent(project)]);
});
afterAll(async () => {
  await agent.client.close();
  await project.remove();
});

test('opens a tab when none is connected, judges its load, and follows it to another origin', async () => {
  const until = { element: { testid: 'sign-in' } };
  const opened = await agent.call('navigate', { url: '/', until, timeout_ms: 30_000 });
  expect(opened).toMatchObject({ verified: 'yes', url: `${origin}/login` });
  const { sessionId } = opened;
  for (const url of [`${origin.replace('127.0.0.1', 'localhost')}/login`, `${origin}/login`])
    expect(await agent.call('navigate', { url, until })).toMatchObject({ verified: 'yes', sessionId, url });
  expect(await agent.call('lease', { action: 'release' })).toMatchObject({ released: true });
  expect(await connected()).toEqual([]);
});

test("keeps a lease from other agents' calls, and releases it when its agent is killed", async () => {
  const other = await connectAgent(project);
  const theirs = await other.call('lease', { action: 'acquire', url: '/?theirs' });
  const mine = await agent.call('navigate', { url: '/?mine' });
  expect(mine.sessionId).not.toBe(theirs.sessionId);
  expect(await other.call('act_and_wait', { steps: SIGN_IN, until: { net: { status: 200 } } })).toMatchObject({
    verified: 'yes',
  });
  expect((await agent.call('snapshot')).route).toBe('/login?mine');
  process.kill(other.client.transport.pid, 'SIGKILL');
  await eventually(async () => (await connected()).length === 1);
  expect(await connected()).toEqual([mine.sessionId]);
  await agent.call('lease', { action: 'release' });
});

test('keeps a lease, with its storage, mocks and clock, across a page that does not connect', async () => {
  project.write(
    'notes.html',
    `<button onclick="localStorage.user = 'ann'; fetch('/api/note', { method: 'POST' })">Save</button>`,
  );
  const save = { target: { role: 'button' }, action: 'click', until: { net: { status: 201 } }, timeout_ms: 30_000 };
  const { sessionId } = await agent.call('lease', { action: 'acquire', url: '/notes.html' });
  await agent.call('network_mock', { mocks: [{ urlContains: '/api/note', status: 201 }] });
  const { now } = await agent.call('clock', { freeze: true });
  await agent.call('act_and_wait', save);
  const strand = async () => {
    const url = `http://127.0.0.1:${await freePort()}/`;
    expect((await agent.call('navigate', { url })).error).toMatch(/Is its server running/);
    await eventually(async () => (await connected()).length === 0);
  };

  await strand();
  expect((await agent.call('snapshot')).error).toMatch(/shows a page that did not load/);
  expect(await agent.call('navigate', { url: '/notes.html' })).toMatchObject({ sessionId });
  expect((await agent.call('assert', { predicate: { storage: 'user' } })).verified).toBe('yes');
  expect(await agent.call('act_and_wait', save)).toMatchObject({ verified: 'yes', mocked: true });
  expect(await agent.call('clock', { advanceMs: 0 })).toMatchObject({ now });
  await strand();
  expect(await agent.call('lease', { action: 'release' })).toMatchObject({ sessionId, released: true });
});

test("keeps a lease's popup from other agents' calls, and forgets it with the lease", async () => {
  project.write('opener.html', `<button onclick="window.open('/login?popup')">Open</button>`);
  const other = await connectAgent(project);
  onTestFinished(() => other.client.close());
  await agent.call('lease', { action: 'acquire', url: '/opener.html' });
  await agent.call('act_and_wait', { target: { role: 'button' }, action: 'click' });
  const popup = await eventually(async () => (await connected())[1]);
  const { sessionId } = await other.call('navigate', { url: '/?theirs' });
  expect((await agent.call('snapshot', { sessionId: popup })).route).toBe('/login?popup');
  await agent.call('lease', { action: 'release' });
  expect(await connected()).toEqual([sessionId]);
  await other.call('lease', { action: 'release' });
});

test('says why a page cannot be opened, and keeps no tab for it', async () => {
  project.write('public/plain.txt', 'No SDK here.');
  project.write('state.json', '{"cookies": [oops, "s3cr3t"');
  const refusal = async (args) => (await agent.call('lease', { action: 'acquire', ...args })).error;
  expect(await refusal({ url: `http://127.0.0.1:${await freePort()}/` })).toMatch(/Is its server running/);
  expect(await refusal({ url: '/plain.txt' })).toMatch(/does not run the SDK/);
  expect(await refusal({ url: 'about:blank' })).toMatch(/http or https/);
  expect(await refusal({ storageState: 'nobody' })).toMatch(/neither a saved name nor a file/);
  expect(await refusal({ storageState: 'state.json' })).toMatch(/^A storageState is JSON .* writes it\.$/);
  expect(await connected()).toEqual([]);
});

test('serves MCP over HTTP to a client with the token, and releases its lease when it leaves', async () => {
  const url = new URL(`http://127.0.0.1:${project.env.RETICLE_PORT}/mcp`);
  expect((await fetch(url, { method: 'POST' })).status).toBe(403);
  const { client, transport, call } = await connectOverHttp(project);
  expect(await client.listTools()).toEqual(await agent.client.listTools());
  await call('lease', { action: 'acquire' });
  expect((await call('assert', { predicate: { element: { testid: 'sign-in' } } })).verified).toBe('yes');
  expect((await call('look', { action: 'crawl' })).error).toMatch(/action is one of/);
  await transport.terminateSession();
  await client.close();
  await eventually(async () => (await connected()).length === 0);
});

describe.skipIf(process.platform === 'win32')('processes', () => {
  const daemonPid = async () => (await project.json('status')).pid;

  /** The living processes, each with its parent. */
  const processes = () =>
    execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .flatMap(([pid, parent, state]) => (state.startsWith('Z') ? [] : { pid: Number(pid), parent: Number(parent) }));
  const descendantsOf = (ancestor, all = processes()) =>
    all.filter(({ parent }) => parent === ancestor).flatMap(({ pid }) => [pid, ...descendantsOf(pid, all)]);
  const allExit = (pids) => eventually(() => !processes().some(({ pid }) => pids.includes(pid)));

  test('a browser that crashes in a call ends it with a clear reply, and the next lease starts another', async () => {
    await agent.call('lease', { action: 'acquire' });
    await agent.call('network_mock', { mocks: [{ urlContains: '/login', delayMs: 600_000 }] });
    const browser = descendantsOf(await daemonPid());
    const verdict = agent.call('act_and_wait', { steps: SIGN_IN, until: { signal: 'signed-in' }, timeout_ms: 300_000 });
    await eventually(async () => (await agent.call('network', { method: 'POST' })).calls?.length);
    process.kill(browser[0], 'SIGKILL');
    expect(await verdict).toMatchObject({ verified: 'unknown', because: expect.stringMatching(/page|session/i) });
    await allExit(browser);
    expect((await agent.call('lease', { action: 'acquire' })).url).toBe(`${origin}/login`);
  });

  test('`drive` opens a tab for every agent, and a killed daemon leaves no browser', async () => {
    await agent.call('lease', { action: 'release' });
    expect((await project.cli('drive', origin.replace('http://', ''), '--headless')).stdout).toMatch(/^Driving http/);
    expect(await agent.call('screenshot', { name: 'login' })).toMatchObject({ ok: true });
    const daemon = await daemonPid();
    const browser = descendantsOf(daemon);
    expect(browser.length).toBeGreaterThan(0);
    process.kill(daemon, 'SIGKILL');
    await allExit(browser);
  });
});

describe('with other settings', () => {
  /** Calls from the shell, to a daemon that starts with these variables. */
  async function restartWith(env) {
    const before = { ...project.env };
    await project.cli('stop');
    Object.assign(project.env, env);
    onTestFinished(() => {
      for (const name of Object.keys(env)) project.env[name] = before[name];
    });
    return (tool, args) => project.json('call', tool, JSON.stringify(args));
  }

  test('says that no browser is installed', async () => {
    const call = await restartWith({ RETICLE_BROWSER: join(project.root, 'no-chrome') });
    expect((await call('lease', { action: 'acquire' })).error).toMatch(/No browser was found. Install Chrome/);
  });

  test("drives a person's own tab through RETICLE_CDP_URL, once its browser answers", async () => {
    const port = await freePort();
    const call = await restartWith({ RETICLE_CDP_URL: `http://127.0.0.1:${port}` });
    expect((await call('lease', { action: 'acquire' })).error).toMatch(/No browser answers at RETICLE_CDP_URL/);
    const own = await chromium.launchPersistentContext('', {
      executablePath: process.env.RETICLE_BROWSER,
      args: ['--disable-quic', `--remote-debugging-port=${port}`],
      viewport: null,
    });
    onTestFinished(() => own.close());
    const page = await own.newPage();
    await page.goto(origin);
    await eventually(async () => (await connected()).length === 1);
    expect(await call('viewport', { width: 640, height: 480 })).toMatchObject({ applied: true });
    expect(await call('screenshot', { name: 'own' })).toMatchObject({ ok: true, width: 640, height: 480 });
    await project.cli('stop');
    expect(await page.title()).toBe('Stockroom');

    // With no driven browser, the same tab gets refusals and no baseline.
    const plain = await restartWith({ RETICLE_CDP_URL: '' });
    await eventually(async () => (await connected()).length === 1);
    expect(await plain('screenshot', { name: 'none' })).toMatchObject({ ok: false, reason: 'no-visual-provider' });
    expect(existsSync(join(project.root, '.reticle/visual/none.png'))).toBe(false);
    expect((await plain('act', { ...SIGN_IN[2], args: { native: true } })).error).toMatch(/needs a driven tab/);
  });
});
