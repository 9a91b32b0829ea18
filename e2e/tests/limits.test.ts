// The limits in docs/daemon.md. Those of a raw socket are in access.test.ts.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { PACKAGE } from '../testing/project.ts';
import { startRig, type Rig, type Tab } from '../testing/rig.ts';

const SAVE = { target: { role: 'button', name: 'Save' }, action: 'click' };
const SAVED = { signal: 'saved' };
const nested = (depth) => (depth === 0 ? SAVED : { not: nested(depth - 1) });

let rig: Rig;
let tab: Tab;
beforeAll(async () => {
  rig = await startRig(join(PACKAGE, 'e2e/stress'), (project) => {
    project.write('large.bin', '');
    truncateSync(join(project.root, 'large.bin'), 16 * 2 ** 20 + 1);
    const steps = Array(1001).fill(SAVE);
    project.write('.reticle/flows/long.json', JSON.stringify({ start: { path: '/' }, steps }));
  });
  tab = await rig.open();
});
afterAll(() => rig?.stop());

it.each([
  ['steps in a call', 'act_and_wait', () => ({ steps: Array(201).fill(SAVE) }), /steps.* 200 /],
  ['steps in a flow', 'flow_replay', () => ({ flowName: 'long' }), /long\.json.*steps.* 1000 /],
  ['the depth of a claim', 'act_and_wait', () => ({ ...SAVE, until: nested(1000) }), /16 deep/],
  ['the parts of a claim', 'act_and_wait', () => ({ ...SAVE, until: { allOf: Array(201).fill(SAVED) } }), /200 parts/],
  ['a timeout', 'act_and_wait', () => ({ ...SAVE, timeout_ms: 600_001 }), /timeout_ms.*600000/],
  ['an upload', 'act', () => ({ ...SAVE, action: 'upload', args: { path: 'large.bin' } }), /16 MB/],
  ['a call', 'act', () => ({ ...SAVE, args: { text: '.'.repeat(32 * 2 ** 20) } }), /32 MB/],
])('refuses %s past the limit, names the limit, and does nothing', async (_what, tool, args, limit) => {
  expect((await tab.call(tool, args())).error).toMatch(limit);
  expect(await tab.page.evaluate(() => stress.state.saves)).toBe(0);
});

it('takes the most steps and the largest claim that are allowed', async () => {
  const until = { allOf: Array(200).fill({ signal: { name: 'saved', count: 200 } }) };
  const reply = await tab.call('act_and_wait', { steps: Array(200).fill(SAVE), until, timeout_ms: 30_000 });
  expect(reply).toMatchObject({ verified: 'yes' });
});

it('cuts a long console line, and cannot say what the rest held', async () => {
  await tab.page.evaluate(() => {
    document.querySelector('button').onclick = () => console.log(`${'.'.repeat(8192)}end`);
  });
  const reply = await tab.call('act_and_wait', { ...SAVE, until: { console: 'end' }, timeout_ms: 500 });
  expect(reply.verified).toBe('unknown');
  expect(await rig.project.json('query', "select substr(text, 8193) as rest from console where level = 'log'")).toEqual(
    [{ rest: '…[cut 3]' }],
  );
});
