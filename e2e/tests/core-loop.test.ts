import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { SIGN_IN, startRig, type Rig, type Tab } from '../testing/rig.ts';

let rig: Rig;
let tab: Tab;
const inRow = (text, name) => ({ role: 'button', name, within: { role: 'listitem', text } });
const sourceLine = (place) => rig.project.read(place.split(':')[0]).split('\n')[place.split(':')[1] - 1];

beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig?.stop());

it('advertises nine tools within their budget', async () => {
  const { tools } = await rig.client.listTools();
  expect(tools).toHaveLength(9);
  expect(JSON.stringify(tools).length).toBeLessThan(8800);
});

it('says why there is no session', async () => {
  expect(await rig.call('sessions')).toMatchObject({ sessions: [], why: expect.stringMatching(/\w+ \w+/) });
});

describe('on a signed-in tab', () => {
  let signedIn;
  beforeAll(async () => {
    tab = await rig.open();
    signedIn = await tab.call('act_and_wait', { steps: SIGN_IN, until: { signal: 'signed-in' } });
  });

  it('proves a login in one call', () => {
    expect(signedIn).toMatchObject({ verified: 'yes', grade: 'signal', session: { throttled: false } });
  });

  it('reads the page, and then only what has changed', async () => {
    const { tree, cost } = await tab.call('look');
    const [, ref] = /textbox "Name".*\(ref=(e\d+)\)/.exec(tree);
    expect(cost.bytes).toBeGreaterThan(tree.length);
    await tab.call('act_sequence', {
      steps: [
        { ref, action: 'fill', args: { value: 'Twine' } },
        { ref, action: 'press', args: { text: 'Enter' } },
      ],
    });
    expect(
      await tab.call('wait_for', { predicate: { state: { path: 'items.3.name', equals: 'Twine' } } }),
    ).toMatchObject({ pass: true });
    const delta = await tab.call('look', { diff: true });
    expect(delta).toMatchObject({ mode: 'delta', tree: expect.stringContaining('Twine') });
    expect(delta.tree).not.toContain('Packing tape');
  });

  it('refutes the planted bug, with the request and the lines', async () => {
    const verdict = await tab.call('act_and_wait', {
      target: inRow('Bubble wrap', 'Reorder'),
      action: 'click',
      until: { text: 'Reordered' },
    });
    expect(verdict).toMatchObject({
      verified: 'no',
      evidence: { method: 'POST', status: 500, body: expect.stringContaining('No supplier') },
    });
    expect(sourceLine(verdict.source)).toContain('Reorder</button>');
    expect(sourceLine(verdict.failedAt)).toMatch(/fetch\(|request\('POST'/);

    const { since } = verdict;
    expect((await tab.call('observe', { action: 'network', since })).calls).toMatchObject([
      { url: '/api/items/3/reorder', status: 500, ok: false },
    ]);
    expect(await tab.call('observe', { since, filters: ['state'] })).toMatchObject({
      events: [{ value: { notice: 'Reordered Bubble wrap' } }],
      summary: { net: 1 },
    });
  });

  it('gives a hint for every empty read', async () => {
    expect(await tab.call('query', { testid: 'missing' })).toMatchObject({
      count: 0,
      hint: { presentTestids: ['add-item'] },
    });
    expect((await tab.call('network', { urlContains: '/orders' })).hint.present).toContain('GET /api/items 200');
    expect(await tab.call('console', { level: 'error' })).toMatchObject({
      logs: [],
      hint: { totalInWindow: expect.any(Number) },
    });
    expect(await tab.call('state', { store: 'cart' })).toMatchObject({ found: false, storeNames: ['stockroom'] });
    expect((await tab.call('state', { path: 'itms' })).availableKeys).toContain('items');
  });

  it('says what to send instead of a bad call', async () => {
    const errorOf = async (tool, args) => JSON.stringify(await tab.call(tool, args));
    expect(await errorOf('clik', {})).toMatch(/no tool.*act_and_wait/);
    expect(await errorOf('assert', { predicate: { kind: 'net', code: 200 } })).toMatch(/no field.*code.*status/);
    expect(await errorOf('network', { statusCode: 200 })).toMatch(/no field.*statusCode.*urlContains/);
    expect(await errorOf('act', { target: { role: 'button', name: 'Remove' }, action: 'click' })).toMatch(
      /within.*Packing tape.*Bubble wrap/s,
    );
    expect(
      await errorOf('act', {
        target: { testid: 'add-item' },
        action: 'upload',
        args: { path: '../home/.reticle/pairing-token' },
      }),
    ).toMatch(/inside the project/);
    expect((await rig.call('snapshot', { sessionId: 'nope' })).details.sessions).toMatchObject([
      { sessionId: tab.sessionId },
    ]);
  });

  it('never lets a stale ref name another element', async () => {
    const { ref } = (await tab.call('query', inRow('Packing tape', 'Remove'))).elements[0];
    expect(
      await tab.call('act_and_wait', {
        ref,
        action: 'click',
        until: { text: 'Packing tape', scope: 'ul', absent: true },
      }),
    ).toMatchObject({ verified: 'yes' });
    expect((await tab.call('act', { ref, action: 'click' })).error).toMatch(/snapshot|query/);
  });

  it('keeps the session across a reload', async () => {
    expect(
      await tab.call('navigate', { reload: true, until: { net: { urlContains: '/api/items', status: 200 } } }),
    ).toMatchObject({ verified: 'yes', sessionId: tab.sessionId });
  });

  it('gives the shell the same tools, with exit codes', async () => {
    const codeOf = async (predicate) => (await rig.project.cli('call', 'assert', JSON.stringify({ predicate }))).code;
    const claims = [
      { text: 'Stockroom' },
      { text: 'Warehouse' },
      { kind: 'nonsense' },
      { state: { store: 'cart', path: 'total' } },
    ];
    expect(await Promise.all(claims.map(codeOf))).toEqual([0, 1, 2, 3]);
  });

  it("keeps the password out of replies, the log, its export and the daemon's own log", async () => {
    const { calls } = await tab.call('network', { urlContains: '/login', bodies: true });
    expect(JSON.parse(calls[0].requestBody).password).toMatch(/^\[REDACTED/);
    await rig.project.cli('export', '.reticle/export.db');
    const files = readdirSync(join(rig.project.root, '.reticle'), { recursive: true, withFileTypes: true }).filter(
      (entry) => entry.isFile(),
    );
    expect(files.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['reticle.db', 'reticle.db-wal', 'daemon.log']),
    );
    expect(
      files.filter((file) => readFileSync(join(file.parentPath, file.name), 'latin1').includes('correct-horse')),
    ).toEqual([]);
  });

  it('answers SQL and audits with no daemon', async () => {
    await tab.close();
    expect((await rig.project.cli('stop')).code).toBe(0);
    const { stdout } = await rig.project.cli('query', 'select url from requests where status = 500', '--json');
    expect(JSON.parse(stdout)).toEqual([{ url: '/api/items/3/reorder' }]);
    expect(await rig.project.json('audit')).toMatchObject({
      verdicts: 7,
      differing: [],
      uncheckable: [],
    });
    expect((await rig.project.cli('stop')).code).toBe(0);
  });
});
