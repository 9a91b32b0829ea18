// One agent's whole day with the example app. With every tool advertised, the client checks each reply against its schema.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { EXAMPLE_APP, Project } from '../testing/project.ts';
import { SIGN_IN } from '../testing/rig.ts';

// Some tests open eight tabs, which takes minutes on a busy machine.
vi.setConfig({ testTimeout: 300_000 });

let project, origin, agent, listed;
const called = new Set();

async function call(tool, args = {}) {
  called.add(`reticle_${tool}`);
  const reply = await agent.call(tool, args);
  expect(reply.error, JSON.stringify(reply)).toBeUndefined();
  return reply;
}

function lineOf(file, needle) {
  const lines = project.read(file).split('\n');
  return `${file}:${lines.findIndex((line) => line.includes(needle)) + 1}`;
}

const inRow = (name, text) => ({ role: 'button', name, within: { role: 'listitem', text } });
const ADDED = { kind: 'signal', name: 'item-added' };
const adding = (value) => [
  { target: { label: 'Name' }, action: 'fill', args: { value } },
  { target: { testid: 'add-item' }, action: 'click' },
];

beforeAll(async () => {
  project = await Project.create(EXAMPLE_APP);
  // It starts with no flows, and with no reset between those that it saves.
  for (const name of ['.reticle', '.reticle.json']) rmSync(join(project.root, name), { recursive: true, force: true });
  Object.assign(project.env, { RETICLE_ADVERTISE_ALL_TOOLS: '1', RETICLE_SECRET_PASSWORD: 'correct-horse' });
  [origin, agent] = await Promise.all([project.serve(), connectAgent(project)]);
  listed = (await agent.client.listTools()).tools;
});
afterAll(async () => {
  await agent.client.close();
  await project.remove();
});

test('looks at the page', async () => {
  expect((await call('sessions')).why).toMatch(/reticle_navigate/);
  expect(await call('navigate', { url: origin, timeout_ms: 60_000 })).toMatchObject({ url: `${origin}/login` });
  expect((await call('snapshot')).tree).toMatch(/textbox "Email" \(ref=e\d+\)/);
  const [{ ref }] = (await call('query', { testid: 'sign-in' })).elements;
  expect((await call('inspect', { ref })).source).toBe(lineOf('src/sign-in.tsx', '<button'));
  expect((await call('look', { ref })).tag).toBe('button');
  expect((await call('explore')).controls.map(({ name }) => name)).toEqual(['Email', 'Password', 'Sign in']);
  expect((await call('capabilities')).signals).toContain('item-added');
  expect(await call('animations')).toMatchObject({ running: [], hint: expect.any(String) });
  expect(await call('storage', { area: 'local', key: 'theme' })).toMatchObject({ found: false });
});

test('acts, judges and reads the log', async () => {
  await call('record', { action: 'start', recordingName: 'sign-in' });
  const { since, verified } = await call('act_and_wait', { steps: SIGN_IN, until: { signal: 'signed-in' } });
  expect(verified).toBe('yes');
  expect((await call('record', { action: 'stop', recordingName: 'sign-in' })).steps).toHaveLength(4);
  expect((await call('annotate', { kind: 'assert-net', urlContains: '/login' })).claim.kind).toBe('net');
  expect((await call('flow_save', { flowName: 'sign-in' })).assertions.grade).toBe('asserted');
  expect((await call('state', { store: 'stockroom', path: 'items.length' })).value).toBe(3);
  expect((await call('network', { since, method: 'POST' })).calls).toMatchObject([{ url: '/api/login', status: 200 }]);
  expect((await call('observe', { since, filters: ['signal'] })).events).toMatchObject([{ name: 'signed-in' }]);
  expect((await call('console', { level: 'error' })).logs).toEqual([]);
  expect((await call('scroll_to', { text: 'Bubble wrap' })).found).toBe(true);

  expect((await call('baseline', { action: 'save', name: 'stock' })).lines).toBeGreaterThan(5);
  expect(await call('viewport', { width: 900, height: 700 })).toMatchObject({ applied: true });
  expect(await call('screenshot', { name: 'stock' })).toMatchObject({ ok: true, width: 900 });
  expect((await call('act_sequence', { steps: adding('Twine') })).completed).toBe(2);
  expect((await call('wait_for', { predicate: ADDED })).pass).toBe(true);
  expect((await call('baseline', { action: 'diff', name: 'stock' })).added.join()).toContain('Twine');
  expect((await call('visual_diff', { baseline: 'stock' })).matched).toBe(false);
  expect((await call('act', { target: inRow('Remove', 'Twine'), action: 'click' })).touched.name).toBe('Remove');
  expect((await call('assert', { predicate: { signal: 'item-removed' } })).verified).toBe('yes');
  expect((await call('sql', { sql: "select count(*) n from signals where name = 'item-added'" })).rows).toEqual([
    { n: 1 },
  ]);
  expect((await call('context')).proved).toHaveLength(2);
  expect((await call('clock', { freeze: true })).frozen).toBe(true);
  expect((await call('clock', { reset: true })).frozen).toBe(false);
});

test('replays flows', async () => {
  expect((await call('replay', { recordingName: 'sign-in' })).status).toBe('ok');
  expect((await call('flow', { action: 'list' })).flows).toMatchObject([{ name: 'sign-in' }]);
  expect((await call('flow_replay', { flowName: 'sign-in' })).status).toBe('ok');
  expect((await call('flow_heal', { flowName: 'sign-in' })).status).toBe('nothing_to_heal');
  expect((await call('affected', { files: ['src/store.ts'] })).flows).toEqual(['sign-in']);
  expect(await call('verify_change', { files: ['src/store.ts'] })).toMatchObject({ passed: 1 });
  expect((await call('project')).runs[0]).toMatchObject({ flow: 'sign-in' });
  expect((await call('verify', { action: 'domain' })).gaps.signals).toEqual(['item-added', 'item-removed']);
  expect((await call('domain')).flows).toMatchObject([{ name: 'sign-in', grade: 'asserted' }]);
});

test('finds the planted bug by crawling', async () => {
  const { anomalies, skipped } = await call('crawl', { scope: 'ul' });
  expect(anomalies).toMatchObject([
    { kind: 'failed-request', source: lineOf('src/item-list.tsx', '>Reorder'), evidence: { status: 500 } },
  ]);
  expect(skipped).toMatchObject([{ name: 'Remove' }]);
  expect((await call('coverage')).untouched.map(({ name }) => name)).toEqual(['Quantity']);
});

test('finds the planted bug by failing each write, while the backend seems sound', async () => {
  const { since } = await call('navigate', { url: '/items' });
  expect((await call('network_mock', { mocks: [{ urlContains: '/reorder', status: 200 }] })).applied).toBe(true);
  await call('act_and_wait', { steps: adding('Crate'), until: ADDED });
  const until = { net: { urlContains: '/reorder', ok: true } };
  await call('act_and_wait', { target: inRow('Reorder', 'Bubble wrap'), action: 'click', until });
  await call('flow_save', { flowName: 'restock', from: 'sign-in', since });

  const { passed, faults } = await call('flow_verify', { faults: true });
  expect(passed).toBe(2);
  expect(faults).toEqual({
    handled: 2,
    swallowed: [
      expect.objectContaining({
        flow: 'restock',
        shows: ['status "Reordered Bubble wrap"'],
        source: lineOf('src/item-list.tsx', '>Reorder'),
        calledFrom: lineOf('src/store.ts', '/reorder'),
      }),
    ],
  });
  expect((await call('context')).flows).toEqual({ proved: ['restock', 'sign-in'] });
});

test('eight agents work at once from one saved login, with no crossed verdict', async () => {
  expect((await call('lease', { action: 'save', name: 'demo' })).saved).toBe('demo');
  const names = Array.from({ length: 8 }, (_, index) => `Box ${'ABCDEFGH'[index]}`);
  const agents = await Promise.all(names.map(() => connectAgent(project)));
  const lease = { action: 'acquire', url: '/items', storageState: 'demo', timeout_ms: 60_000 };
  const leases = await Promise.all(agents.map((it) => it.call('lease', lease)));
  expect(new Set(leases.map(({ sessionId }) => sessionId)).size).toBe(8);

  // Every other agent claims what its neighbour is doing at that moment.
  const verdicts = await Promise.all(
    agents.map((it, index) => {
      const until = { allOf: [{ ...ADDED, dataMatches: { name: names[index - (index % 2)] }, count: 1 }] };
      return it.call('act_and_wait', { steps: adding(names[index]), until, timeout_ms: 30_000 });
    }),
  );
  expect(verdicts.map(({ verified }) => verified)).toEqual(names.map((_, index) => (index % 2 ? 'no' : 'yes')));
  await Promise.all(agents.map(({ client }) => client.close()));
  await expect.poll(async () => (await call('sessions')).sessions, { timeout: 30_000 }).toHaveLength(1);
});

test('talks to people, and has used every tool', async () => {
  // The panel's own tests make a recording.
  called.add('reticle_flow_save_recorded');
  expect((await agent.call('flow_save_recorded')).error).toMatch(/press Record/);
  expect((await call('session', { action: 'yield' })).agent).toBe('waiting');
  expect((await call('feedback', { kind: 'gap', text: 'No tool for printing.' })).saved).toBe(true);
  expect((await project.cli('feedback')).stdout).toMatch(/gap\nNo tool for printing\./);
  expect((await call('tools', { names: ['reticle_clock'] })).tools[0].inputSchema.properties).toHaveProperty(
    'advanceMs',
  );
  expect((await call('run', { tool: 'reticle_query', args: { role: 'heading' } })).count).toBe(1);
  expect(listed.map(({ name }) => name).filter((name) => !called.has(name))).toEqual([]);
});
