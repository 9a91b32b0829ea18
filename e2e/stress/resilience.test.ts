// `npm run soak` runs these at full length.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { PACKAGE } from '../testing/project.ts';
import { eventually, startRig, type Rig } from '../testing/rig.ts';

const LOAD =
  import.meta.env.MODE === 'soak'
    ? { kills: 200, tabs: 50, floodMs: 600_000, capMb: 512 }
    : { kills: 6, tabs: 12, floodMs: 0, capMb: 8 };
const LONG = { timeout: import.meta.env.MODE === 'soak' ? 1_800_000 : 240_000 };

let rig: Rig;
beforeAll(async () => {
  rig = await startRig(join(PACKAGE, 'e2e/stress'));
});
afterAll(() => rig?.stop());

const sql = (text) => rig.project.json('query', text);
const click = (name, until, rest = {}) => ({
  target: { role: 'button', name },
  action: 'click',
  until,
  timeout_ms: 20_000,
  ...rest,
});
const auditCode = async () => (await rig.project.cli('audit')).code;

it('reads and judges stores with cycles, Maps, BigInts, throwing getters and huge strings', async () => {
  const tab = await rig.open();
  const state = (path, equals) => ({ kind: 'state', path: `odd.${path}`, equals });
  const claims = [
    state('cycle.self.self.name', 'loop'),
    state('map.key', [1, 2]),
    state('big', String(2n ** 70n)),
    state('huge', { $contains: 'end' }),
  ];
  expect(await tab.call('act_and_wait', click('Oddities', { allOf: [{ signal: 'odd' }, ...claims] }))).toMatchObject({
    verified: 'yes',
  });
  expect(await tab.call('assert', { predicate: state('trap', 1) })).toMatchObject({ verified: 'unknown' });
  const read = await tab.call('state', { path: 'odd' });
  expect(read).toMatchObject({ value: { cycle: { self: '[circular]' } }, truncation: expect.any(String) });
  expect(read.cost.bytes).toBeLessThan(10_000);
  await tab.close();
});

it('passes binary and endless bodies through, and lets the app cancel one', async () => {
  const tab = await rig.open();
  expect(
    await tab.call('act_and_wait', click('Binary', { signal: { name: 'read', dataMatches: { bytes: 30e6 } } })),
  ).toMatchObject({ verified: 'yes' });
  expect(await tab.call('act_and_wait', click('Endless', { signal: 'read' }))).toMatchObject({ verified: 'yes' });
  await eventually(async () => (await (await fetch(`${rig.origin}/api/count`)).json()).openStreams === 0);
  await tab.call('navigate', { reload: true });
  expect(await tab.call('act_and_wait', click('Unending', { signal: 'read' }, { timeout_ms: 500 }))).toMatchObject({
    verified: 'unknown',
    evidence: { url: '/api/endless' },
  });
  await tab.close();
});

it(`loses and doubles nothing over ${LOAD.kills} kills of the daemon`, LONG, async () => {
  const tab = await rig.open();
  await tab.page.evaluate(() => stress.flood(500));
  const saves = () => tab.page.evaluate(() => stress.state.saves);
  const daemonPid = () => JSON.parse(rig.project.read('.reticle/daemon.json')).pid;

  async function work() {
    const before = await saves();
    const reply = await tab.call(
      'act_and_wait',
      click('Save', { signal: { name: 'saved', count: 1, dataMatches: { saves: before + 1 } } }),
    );
    expect(reply.verified ?? reply.error).toMatch(/^yes$|daemon stopped/);
    if (reply.verified) await tab.call('flow_save', { flowName: 'save', since: reply.since });
    // Whatever the page was told to do, it has done by the time that it answers this.
    await tab.call('assert', { predicate: { settled: true } });
    expect((await saves()) - before).toBeOneOf(reply.verified ? [1] : [0, 1]);
  }

  for (const momentMs of fc.sample(fc.nat(120), { seed: 9, numRuns: LOAD.kills, unbiased: true })) {
    await work();
    const pid = daemonPid();
    let isKilled = false;
    const killing = sleep(momentMs).then(() => (isKilled = process.kill(pid, 'SIGKILL')));
    while (!isKilled) await work();
    await killing;
  }

  const ticks = await tab.page.evaluate(() => (stress.flood(0), stress.ticks));
  await work();
  const ofTab = `session = '${tab.sessionId}'`;
  expect(
    await sql(
      `select count(*) as rows, count(distinct data ->> 'n') as once from signals where name = 'tick' and ${ofTab}`,
    ),
  ).toEqual([{ rows: ticks, once: ticks }]);
  expect(await sql(`select count(*) as clicks from actions where ${ofTab}`)).toEqual([{ clicks: await saves() }]);
  expect((await tab.call('flow', { action: 'load', flowName: 'save' })).error).toBeUndefined();
  expect(await auditCode()).toBe(0);
  await tab.close();
});

it.runIf(process.platform === 'linux')('loses nothing while the disk is full, and says what is wrong', async () => {
  const tab = await rig.open();
  const { pid } = await rig.project.json('status');
  const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
  limitFiles(0);
  await tab.page.evaluate(() => stress.burst(1000));
  const { error } = await tab.call('assert', { predicate: { signal: 'tick' } });
  limitFiles('unlimited');
  expect(error).toMatch(/\.reticle cannot be written.*disk space/);

  const ticks = `select count(*) as n from signals where name = 'tick' and session = '${tab.sessionId}'`;
  await expect.poll(() => sql(ticks), { timeout: 30_000 }).toEqual([{ n: 1000 }]);
  expect(await tab.call('act_and_wait', click('Save', { signal: 'saved' }))).toMatchObject({ verified: 'yes' });
  expect(await auditCode()).toBe(0);
  await tab.close();
});

it(`crosses no verdict among ${LOAD.tabs} tabs and 4 agents`, LONG, async () => {
  const tabs = [];
  for (let index = 0; index < LOAD.tabs; index++) tabs.push(await rig.open(index % 3 === 0 ? '/?broken' : '/'));
  const agents = await Promise.all(Array.from({ length: 4 }, () => connectAgent(rig.project)));
  for (let round = 1; round <= 3; round++) {
    const verdicts = await Promise.all(
      tabs.map(({ sessionId, page }, index) => {
        const dataMatches = { saves: round, tab: new URL(page.url()).searchParams.get('tab') };
        const until = { allOf: [{ signal: { name: 'saved', count: 1 } }, { signal: { name: 'saved', dataMatches } }] };
        return agents[(index + round) % 4].call('act_and_wait', click('Save', until, { sessionId }));
      }),
    );
    expect(verdicts.map(({ verified }) => verified)).toEqual(tabs.map((_, index) => (index % 3 === 0 ? 'no' : 'yes')));
  }
  await Promise.all([...agents.map(({ client }) => client.close()), ...tabs.map((tab) => tab.close())]);
});

it('takes a burst of 100,000 events whole', LONG, async () => {
  const tab = await rig.open();
  await tab.page.evaluate(() => stress.burst(100_000));
  expect(
    await tab.call('assert', { predicate: { signal: { name: 'tick', count: 100_000 } }, timeout_ms: 60_000 }),
  ).toMatchObject({ verified: 'yes' });
  await tab.close();
});

it('declares the gap when a page holds more events than it may, and proves no count over it', LONG, async () => {
  const tab = await rig.open();
  await tab.page.evaluate(() => stress.burst(130_000));
  expect(
    await tab.call('assert', { predicate: { signal: { name: 'tick', count: 130_000 } }, timeout_ms: 20_000 }),
  ).toMatchObject({ verified: 'unknown' });
  const ofTab = `session = '${tab.sessionId}'`;
  expect(
    await sql(`select (select count(*) from signals where ${ofTab}) + total(data ->> 'count') >= 130000 as isAccounted
      from events where type = 'events.dropped' and ${ofTab}`),
  ).toEqual([{ isAccounted: 1 }]);
  await tab.close();
});

it('opens 32 driven tabs, and refuses one more', LONG, async () => {
  const { client, call } = await connectAgent(rig.project);
  const lease = () => call('lease', { action: 'acquire', url: rig.origin });
  for (let count = 0; count < 32; count++) expect(await lease()).toHaveProperty('sessionId');
  expect((await lease()).error).toMatch(/32/);
  await client.close();
  await eventually(async () => (await rig.call('sessions')).sessions.length === 0, 120_000);
});

it(`keeps a flooded log under ${LOAD.capMb} MB, with right verdicts and the gate's evidence`, LONG, async () => {
  const { project } = rig;
  project.write('.reticle.json', JSON.stringify({ maxLogMb: LOAD.capMb }));
  const tab = await rig.open();
  const { since } = await tab.call('act_and_wait', click('Save', { signal: 'saved' }));
  await tab.call('flow_save', { flowName: 'save', since });
  project.commitAll();
  expect(await project.cli('verify', rig.origin)).toMatchObject({ code: 0 });
  const [{ replayedAt }] = await sql('select max(seq) as replayedAt from events');

  const bytes = () => statSync(join(project.root, '.reticle/reticle.db')).size;
  await tab.call('sessions');
  await eventually(() => bytes() < LOAD.capMb * 2 ** 20);
  const ticksToOverflow = (3 * LOAD.capMb * 2 ** 20) / 1000;
  await tab.page.evaluate((perSecond) => stress.flood(perSecond, '.'.repeat(1000)), LOAD.floodMs ? 5000 : 3000);
  let mostBytes = 0;
  for (
    const until = Date.now() + LOAD.floodMs;
    Date.now() < until || (await tab.page.evaluate(() => stress.ticks)) < ticksToOverflow;
  ) {
    expect(await tab.call('act_and_wait', click('Save', { signal: 'saved' }))).toMatchObject({ verified: 'yes' });
    expect(await tab.call('act_and_wait', click('Fail', { signal: 'saved' }))).toMatchObject({ verified: 'no' });
    mostBytes = Math.max(mostBytes, bytes());
  }
  await tab.close();

  expect(mostBytes).toBeLessThan(LOAD.capMb * 2 ** 20);
  expect(await sql(`select count(*) as n from signals where seq <= ${replayedAt}`)).toEqual([{ n: 0 }]);
  expect(await project.cli('gate', '--since', 'HEAD')).toMatchObject({ code: 0 });
  expect(await auditCode()).toBe(0);
});
