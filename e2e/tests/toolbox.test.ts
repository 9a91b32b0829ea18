import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { PACKAGE, Project } from '../testing/project.ts';

let project, origin, client, call;

const visit = (url) => call('navigate', { url, timeout_ms: 30_000 });
const click = (name, until, more = {}) => call('act_and_wait', { target: { name }, action: 'click', until, ...more });
const holds = async (predicate, more = {}) => (await call('assert', { predicate, ...more })).verified;
const text = (contains, absent = false) => ({ kind: 'text', contains, absent });
const writes = async () => (await (await fetch(`${origin}/api/writes`)).json()).writes;
const lineOf = (file, needle) =>
  `src/${file}:${
    readFileSync(join(project.root, 'src', file), 'utf8')
      .split('\n')
      .findIndex((line) => line.includes(needle)) + 1
  }`;

beforeAll(async () => {
  project = await Project.create(join(PACKAGE, 'e2e/toolbox'));
  [origin, { client, call }] = await Promise.all([project.serve(), connectAgent(project)]);
  await call('lease', { action: 'acquire', url: '/', timeout_ms: 60_000 });
});
afterAll(async () => {
  await client.close();
  await project.remove();
});

describe('network_mock', () => {
  const mock = (fields) => call('network_mock', { mocks: [{ urlContains: '/api/save', ...fields }] });
  afterAll(() => call('network_mock', { clear: true }));

  test.each(['fetch', 'xhr', 'worker'])('answers a request by %s, which never reaches the server', async (via) => {
    await visit('/requests');
    const before = await writes();
    await mock({ method: 'post', status: 201, body: { via } });
    expect(await click(via, text(`201 {"via":"${via}"}`))).toMatchObject({ verified: 'yes', mocked: true });
    expect(await writes()).toBe(before);
  });

  test.each([
    ['fetch', { abort: true }, 'Failed to fetch'],
    ['xhr', { abort: true }, 'Network Error'],
    ['xhr', { status: 503 }, 'status code 503'],
  ])('fails a request by %s with %o', async (via, fields, shown) => {
    await mock(fields);
    const verdict = await click(via, { allOf: [text(shown), { net: { urlContains: '/api/save', ok: false } }] });
    expect(verdict).toMatchObject({ verified: 'yes', mocked: true });
  });

  test.each(['fetch', 'xhr'])('lets a request by %s through late when a mock names only a delay', async (via) => {
    await mock({ delayMs: 150 });
    expect((await click(via, text(`200 {"writes":${(await writes()) + 1}}`))).verified).toBe('yes');
    expect((await call('network', { method: 'POST', limit: 1 })).calls[0].ms).toBeGreaterThanOrEqual(149);
  });

  test("holds from the next page's first request, until it is cleared", async () => {
    await mock({ body: 'from the mock' });
    expect((await call('navigate', { reload: true, until: text('200 from the mock') })).verified).toBe('yes');
    await call('network_mock', { clear: true });
    const verdict = await click('fetch', text('200 {"writes"'));
    expect([verdict.verified, verdict.mocked]).toEqual(['yes', undefined]);
  });
});

describe('clock', () => {
  beforeAll(() => visit('/timers'));
  afterAll(() => call('clock', { reset: true }));

  test('takes over a timer that was set before the freeze', async () => {
    await click('Long toast', text('Saved'));
    expect(await call('clock', { freeze: true })).toMatchObject({ frozen: true, session: { clockFrozen: true } });
    await call('clock', { advanceMs: 500_000 });
    expect(await holds(text('Saved', true))).toBe('no');
    await call('clock', { advanceMs: 100_000 });
    expect(await holds(text('Saved', true))).toBe('yes');
  });

  test('fires the timers that each render sets, up to the very end', async () => {
    await click('Count down', text('10 minutes left'));
    await call('clock', { advanceMs: 240_000 });
    expect(await holds(text('6 minutes left'))).toBe('yes');
  });

  test("blames a timer's failed write on the action that set it", async () => {
    await call('act', { target: { name: 'Autosave' }, action: 'click' });
    await call('clock', { advanceMs: 600_000 });
    expect(await call('assert', { predicate: { net: { method: 'POST' } } })).toMatchObject({
      verified: 'no',
      failedAt: lineOf('timers.tsx', 'Autosave'),
    });
  });

  test('keeps its date across a reload, and hands its timers back on reset', async () => {
    const { now } = await call('clock', { freeze: true });
    expect(now).toBeGreaterThan(Date.now() + 1_000_000);
    expect((await call('navigate', { reload: true, until: text(`Rendered at ${now}`) })).verified).toBe('yes');
    await click('Short toast', text('Saved'));
    expect(await holds(text('Saved', true), { timeout_ms: 400 })).toBe('no');
    await call('clock', { reset: true });
    expect(await holds(text('Saved', true), { timeout_ms: 10_000 })).toBe('yes');
  });
});

describe('pictures', () => {
  const SWATCH = { x: 400, y: 300, width: 100, height: 50 };
  const diff = (args) => call('visual_diff', { baseline: 'page', ...args });
  beforeAll(async () => {
    await call('viewport', { width: 800, height: 600 });
    await visit('/picture');
  });

  test('matches a page at rest, and finds the region that changes', async () => {
    const saved = await call('screenshot', { name: 'page' });
    expect(saved).toMatchObject({ ok: true, path: '.reticle/visual/page.png', width: 800, height: 600 });
    expect(await diff({})).toMatchObject({ matched: true, changedPixels: 0 });
    await click('Paint', undefined);
    const changed = await diff({});
    expect(changed).toMatchObject({ matched: false, changedPixels: 5000, ratio: 0.0104, region: SWATCH });
    expect(existsSync(join(project.root, changed.diffPath))).toBe(true);
    expect((await diff({ maxRatio: 0.02 })).matched).toBe(true);
    for (const mask of [SWATCH, '#swatch', { testid: 'swatch' }])
      expect(await diff({ masks: [mask] })).toMatchObject({ matched: true, changedPixels: 0 });
    expect(existsSync(join(project.root, changed.diffPath))).toBe(false);
  });

  test('pictures a clip, the full page and an element below the fold', async () => {
    expect(await call('screenshot', { name: 'clip', clip: SWATCH })).toMatchObject({ width: 100, height: 50 });
    expect(await diff({ baseline: 'clip', target: { testid: 'swatch' } })).toMatchObject({ changedPixels: 0 });
    expect(await call('screenshot', { name: 'full', fullPage: true })).toMatchObject({ width: 800, height: 2040 });
    expect(await call('screenshot', { name: 'far', target: { testid: 'far' } })).toMatchObject({ width: 60 });
    const clip = { x: 0, y: 2000, width: 60, height: 40 };
    expect(await diff({ baseline: 'far', fullPage: true, clip })).toMatchObject({ changedPixels: 0 });
  });

  test('says what is wrong with a baseline or a name, and writes none', async () => {
    expect(await diff({ fullPage: true })).toMatchObject({
      matched: false,
      reason: 'size-mismatch',
      currentSize: { height: 2040 },
    });
    const missing = await diff({ baseline: 'home' });
    expect(missing).toMatchObject({ ok: false, reason: 'missing-baseline' });
    expect(missing.baselines).toEqual(['clip', 'far', 'full', 'page']);
    const files = readdirSync(join(project.root, '.reticle/visual'));
    for (const name of ['../up', 'a/b', '', 'page.diff'])
      expect((await call('screenshot', { name })).error).toMatch(/name is up to/);
    expect((await call('screenshot', { name: 'off', clip: { ...SWATCH, x: 900 } })).error).toMatch(/nothing to/);
    expect(readdirSync(join(project.root, '.reticle/visual'))).toEqual(files);
    project.write('.reticle/visual/page.png', 'version https://git-lfs.github.com/spec/v1');
    expect((await diff({})).error).toMatch(/page.png is not a PNG/);
  });

  test('lists the running animation', async () => {
    expect((await call('animations')).running).toEqual([
      { name: 'spin', target: 'div#spinner', source: lineOf('surfaces.tsx', 'spinner') },
    ]);
  });
});

describe('pictures of a page that scrolls', () => {
  const total = { target: { testid: 'total' } };
  const scrollTo = (target) => call('act_and_wait', { target, action: 'scrollIntoView' });
  const isInView = (query) => holds({ kind: 'element', query, state: 'inViewport' });
  beforeAll(() => call('viewport', { width: 800, height: 600 }));

  test('refuses an element that is cut off or covered, and says what a scroller hides', async () => {
    await visit('/shell');
    const shoot = (shot) => call('screenshot', { name: 'shell', ...shot });
    expect(await shoot({ target: { testid: 'invoice' } })).toMatchObject({ ok: false, reason: 'clipped' });
    expect(await shoot({ target: { testid: 'veiled' } })).toMatchObject({ ok: false, reason: 'covered' });
    expect((await shoot({ fullPage: true })).unseen).toEqual([expect.stringContaining('out of view in main')]);
    await scrollTo(total.target);
    expect((await call('visual_diff', { baseline: 'shell', fullPage: true })).matched).toBe(true);
    expect(await shoot(total)).toMatchObject({ ok: true, height: 60 });
  });

  test('gets clear of a sticky header, wherever the page is scrolled to, and scrolls back', async () => {
    await visit('/sticky');
    await call('screenshot', { name: 'sticky', fullPage: true });
    await scrollTo({ text: 'Foot' });
    expect((await call('visual_diff', { baseline: 'sticky', fullPage: true })).matched).toBe(true);
    await call('screenshot', { name: 'total', ...total });
    expect(await isInView({ text: 'Foot' })).toBe('yes');
    await visit('/sticky?changed');
    await scrollTo({ text: 'Foot' });
    expect(await call('visual_diff', { baseline: 'total', ...total })).toMatchObject({ ok: true, matched: false });
  });

  test('loads a lazy image below the fold', async () => {
    const shot = { fullPage: true, clip: { x: 0, y: 4000, width: 50, height: 50 } };
    await visit('/lazy');
    await call('screenshot', { name: 'lazy', ...shot });
    await visit('/lazy?changed');
    expect((await call('visual_diff', { baseline: 'lazy', ...shot })).changedPixels).toBe(2500);
  });
});

test('a baseline tells of a card that moved to another column', async () => {
  await visit('/board');
  await call('baseline', { action: 'save' });
  await visit('/board?changed');
  const moved = ['listitem "Write"'];
  expect(await call('baseline', { action: 'diff' })).toMatchObject({ added: moved, removed: moved });
});

describe('native input', () => {
  const act = (target, action, args, until) =>
    call('act_and_wait', { target, action, args: { ...args, native: true }, until });
  const trusted = (name) => ({ kind: 'signal', name, dataMatches: { isTrusted: true } });
  const titled = (value) => ({ allOf: [trusted('input'), { element: { label: 'Title', value } }] });
  beforeAll(() => visit('/input'));

  test.each([
    [{ name: 'Preview' }, 'click', {}, trusted('click')],
    [{ name: 'Preview' }, 'dblclick', {}, trusted('dblclick')],
    [{ label: 'Title' }, 'type', { text: ' two' }, titled('Draft two')],
    [{ label: 'Title' }, 'fill', { value: 'Café' }, titled('Café')],
    [{ label: 'Title' }, 'press', { text: 'Backspace' }, titled('Caf')],
    [{ label: 'Public' }, 'check', {}, { kind: 'element', query: { label: 'Public' }, state: 'checked' }],
    [{ text: 'Card' }, 'drag', { to: { text: 'Tray' } }, trusted('drop')],
  ])('%o takes a trusted %s', async (target, action, args, until) => {
    expect(await act(target, action, args, until)).toMatchObject({ verified: 'yes' });
  });

  test('owns the faults that it causes', async () => {
    expect(await act({ label: 'Title' }, 'press', { text: 'Enter' }, { net: { method: 'POST' } })).toMatchObject({
      verified: 'no',
      evidence: { status: 500 },
    });
  });
});

test('scroll_to reveals a row of a virtual list, and tells a missing row from an unfinished search', async () => {
  await visit('/rows');
  expect(await call('scroll_to', { name: 'Row 250', maxScrolls: 2 })).toMatchObject({ found: false, exhausted: false });
  expect((await call('look', { action: 'scroll_to', name: 'Row 250' })).error).toContain('through reticle_run');
  const { element } = await call('run', { tool: 'scroll_to', args: { name: 'Row 250', maxScrolls: '30' } });
  const until = { kind: 'signal', name: 'picked', dataMatches: { index: 250 } };
  expect((await call('act_and_wait', { ref: element.ref, action: 'click', until })).verified).toBe('yes');
  expect(await call('scroll_to', { name: 'Row 300', maxScrolls: 40 })).toMatchObject({ found: false, exhausted: true });
});

test('a flow replays its mocks, its clock and its search of a list', async () => {
  const { since } = await visit('/rows');
  await call('scroll_to', { name: 'Row 100' });
  await click('Row 100', { signal: 'picked' });
  await call('network_mock', { mocks: [{ urlContains: '/api/500', status: 200 }] });
  await visit('/timers');
  await call('clock', { freeze: true });
  await click('Autosave', undefined);
  await call('clock', { advanceMs: 600_000 });
  expect(await holds({ net: { method: 'POST', status: 200 } })).toBe('yes');
  await call('flow_save', { flowName: 'conditions', since });
  await Promise.all([call('clock', { reset: true }), call('network_mock', { clear: true })]);
  expect(await call('flow_replay', { flowName: 'conditions' })).toMatchObject({ status: 'ok' });
});

describe('crawl', () => {
  test('finds each faulty control and no sound one, stays on the origin and skips the dangerous', async () => {
    await visit('/controls');
    const before = await writes();
    const { anomalies, skipped, stopped } = await call('crawl');
    expect(anomalies.map(({ kind, source }) => [kind, source])).toEqual([
      ['dead-control', lineOf('controls.tsx', '>Dead')],
      ['failed-request', lineOf('controls.tsx', '>Load')],
      ['console-error', lineOf('controls.tsx', '>Crash')],
      ['console-error', lineOf('controls.tsx', '>Print')],
    ]);
    expect(skipped.map(({ name, why }) => `${name} ${why}`)).toEqual([
      'Partner leaves the app',
      'Delete account looks dangerous',
    ]);
    expect([stopped, await writes()]).toEqual([undefined, before]);
    await visit('/controls');
    await call('crawl', { confirmDangerous: true });
    expect(await writes()).toBe(before + 1);
  });

  test('confirms no deletion, and goes on past a dialog that it may not answer', async () => {
    await visit('/deletions');
    const before = await writes();
    const { clicked, skipped, anomalies } = await call('crawl');
    expect(skipped.map(({ name }) => name)).toEqual([undefined, 'Confirm', 'Continue']);
    expect([clicked, anomalies, await writes()]).toEqual([2, [], before]);
  });

  test('tells one component on two routes apart, and a counter from a new control, as coverage does', async () => {
    await visit('/profile');
    await click('Save', undefined);
    await click('count is 0', undefined);
    await click('count is 1', undefined);
    const untouched = async () => (await call('coverage')).untouched.map(({ name }) => name);
    expect(await untouched()).toEqual(['Billing']);
    await visit('/billing');
    expect(await untouched()).toEqual(['Billing', 'Save']);
    await visit('/profile');
    expect(await call('crawl')).toMatchObject({ clicked: 4, anomalies: [{ name: 'Save', evidence: { status: 500 } }] });
  });

  test('sees the effect of a control that changes no DOM', async () => {
    await visit('/quiet');
    expect(await call('crawl')).toMatchObject({ clicked: 5, anomalies: [{ kind: 'dead-control', name: 'Nothing' }] });
  });

  test('reports a link to a page that fails, and goes on', async () => {
    await visit('/links');
    const { anomalies, stopped } = await call('crawl');
    expect(stopped).toBeUndefined();
    expect(anomalies).toMatchObject([
      { kind: 'failed-request', name: 'Broken', evidence: { status: 410 } },
      { kind: 'console-error', name: 'Print' },
    ]);
  });

  test('reports progress, and says what it left', async () => {
    await visit('/idle');
    const seen = [];
    const onprogress = ({ progress, total }) => seen.push(`${progress}/${total}`);
    const { content } = await client.callTool({ name: 'reticle_crawl', arguments: { maxSteps: 3 } }, undefined, {
      onprogress,
    });
    expect(JSON.parse(content[0].text)).toMatchObject({ clicked: 3, remaining: 22 });
    expect(seen.slice(0, 2)).toEqual(['1/3', '2/3']);
  });

  test('stops when its call is cancelled', async () => {
    await visit('/controls');
    await call('network_mock', { mocks: [{ urlContains: '/api/404', delayMs: 600_000 }] });
    const cancel = new AbortController();
    const crawling = client.callTool({ name: 'reticle_crawl' }, undefined, { signal: cancel.signal }).catch(String);
    await expect
      .poll(async () => (await call('network', { urlContains: '404' })).calls?.at(-1), { timeout: 20_000 })
      .toMatchObject({ pending: true });
    cancel.abort();
    expect(await crawling).toMatch(/abort/i);
    // An uncancelled crawl would give up on the request after four seconds, and click the next control.
    const next = await call('wait_for', { predicate: { console: { level: 'error' } }, timeout_ms: 4500 });
    expect(next.pass).toBe(false);
  });
});
