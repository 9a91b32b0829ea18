import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { accessibilityFaults } from '../testing/accessibility.ts';
import { newAddress, visitDashboard, withoutFlows, type Visit } from '../testing/dashboard.ts';
import { BIN, Project } from '../testing/project.ts';
import { SIGN_IN, startRig, type Rig, type Tab } from '../testing/rig.ts';

const MARKUP = '<img src=x onerror=alert(1)>';

let rig: Rig;
let tab: Tab;
let visit: Visit;

// The tests tell one story, each from where the last left the log.
beforeAll(async () => {
  rig = await startRig(undefined, withoutFlows);
  visit = await visitDashboard(rig.browser, await newAddress(rig.project));
});
afterEach(() => expect(visit.offences).toEqual([]));
afterAll(() => rig.stop());

const shows = (text: string | RegExp, { page } = visit) => page.getByText(text).first().waitFor();
const region = (name: string, { page } = visit) => page.getByRole('region', { name, exact: true });
const follow = (name: string | RegExp, { page } = visit) => page.getByRole('link', { name }).first().click();

/** In the light theme on a wide screen, and the dark one on a phone's. */
async function expectUsable(): Promise<void> {
  const { page } = visit;
  for (const [colorScheme, width] of [['dark', 390] as const, ['light', 1280] as const]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
  }
}

test('each view of an empty log says what to do next', async () => {
  const advice = {
    Flows: 'reticle_flow_save',
    Gate: 'git status',
    Pictures: 'reticle_screenshot',
    SQL: 'No query yet',
    Verdicts: 'reticle_act_and_wait',
  };
  for (const [view, text] of Object.entries(advice)) {
    await visit.page.getByRole('link', { name: view, exact: true }).press('Enter');
    await shows(text);
  }
  await visit.go('verdicts/999999');
  await shows('There is no verdict at position 999999');
});

test('sessions and verdicts arrive live, failures first, and text from the app stays text', async () => {
  await visit.go('');
  tab = await rig.open();
  const { since } = await tab.call('act_and_wait', { steps: SIGN_IN, until: { signal: 'signed-in' } });
  await tab.call('flow_save', { flowName: 'sign-in', since });
  const add = [
    { target: { label: 'Name' }, action: 'fill', args: { value: MARKUP } },
    { target: { testid: 'add-item' }, action: 'click' },
  ];
  await tab.call('act_and_wait', { steps: add, until: { signal: 'item-added' } });
  const claims = [{ text: 'Reordered' }, { not: { net: { urlContains: 'reorder', ok: false } } }];
  const target = { name: 'Reorder', within: { role: 'listitem', text: MARKUP } };
  await tab.call('act_and_wait', { target, action: 'click', until: { allOf: claims } });
  await tab.call('act', { target: { label: 'Name' }, action: 'focus' });
  await tab.call('assert', { predicate: { kind: 'route', pathname: '/items' } });

  await shows('route /items');
  await region('Sessions').getByText('Stockroom').waitFor();
  expect(await visit.page.locator('a[href*="/verdicts/"]').allTextContents()).toEqual([
    `Click “Reorder” in “${MARKUP}”`,
    'Check after focus “Name”',
    'Click “Add item”',
    'Click “Sign in”',
  ]);
  await expectUsable();
});

test("a verdict shows each part's result, the source, and what the action caused", async () => {
  const { page } = visit;
  await follow(/^Click “Reorder”/);
  await shows('The action caused a write that failed.');
  const parts = await region('Claim').getByRole('img').all();
  expect(await Promise.all(parts.map((part) => part.getAttribute('aria-label')))).toEqual([
    'false',
    'true',
    'false',
    'true',
  ]);
  await region('What happened').getByText('"error": "No supplier is set up for this item"').waitFor();
  await page.locator('summary', { hasText: 'stockroom {' }).press('Enter');
  await shows(`"notice": "Reordered ${MARKUP}"`);

  const control = region('Source').getByRole('link', { name: 'src/item-list.tsx:12' });
  expect(await control.getAttribute('href')).toBe(`vscode://file${rig.project.root}/src/item-list.tsx:12`);
  await page.locator('[data-current=true]', { hasText: 'reorder(item)' }).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  await expectUsable();
});

test('the SQL console reads, keeps its query in the address, and cannot write or attach', async () => {
  const { page } = visit;
  const run = async (sql: string) => {
    await page.getByLabel('Query').fill(sql);
    await page.getByLabel('Query').press('Control+Enter');
  };
  await visit.go('sql');
  await run("select data ->> 'name' as item from signals where name = 'item-added'");
  await page.reload();
  await page.getByRole('cell', { name: MARKUP }).waitFor();
  await region('Views').getByRole('link', { name: 'requests' }).waitFor();
  await expectUsable();

  const file = join(rig.project.root, 'other.db');
  for (const sql of ['delete from events returning seq', `attach '${file}' as other`, `vacuum into '${file}'`]) {
    await visit.go(`sql?q=${encodeURIComponent(sql)}`);
    await page.getByRole('alert').getByText('Only statements that read').waitFor();
  }
  expect(existsSync(file)).toBe(false);
});

test('a flow shows its history, its failing step and what differs from the last pass; the gate, what is unproved', async () => {
  const { project, origin } = rig;
  const { page } = visit;
  await tab.close();
  project.write('.gitignore', 'node_modules');
  rig.project.git('init', '-q');
  rig.project.git('add', '.');
  rig.project.git('commit', '-m', 'Start');
  expect((await project.cli('verify', origin)).code).toBe(0);
  await visit.go('gate');
  await shows('The gate passes.');

  const store = project.read('src/store.ts');
  project.write('src/store.ts', store.replace("'/login', {", "'/log-in', {"));
  project.write('src/unused.ts', 'export {};');
  await page.getByRole('button', { name: 'Check' }).click();
  await region('Still unproved').getByText('Changed since its last pass: src/store.ts').waitFor();
  await page.getByRole('listitem').filter({ hasText: 'src/unused.ts' }).getByText('no flow proves it').waitFor();
  await page
    .getByRole('listitem')
    .filter({ hasText: /^src\/store\.ts/ })
    .getByText('sign-in')
    .waitFor();
  await expectUsable();

  expect((await project.cli('verify', origin)).code).toBe(1);
  await follow('Flows');
  await region('Failing').getByRole('img', { name: '1 of the last 2 runs passed' }).waitFor();
  await expectUsable();
  await follow('sign-in');
  await region('Steps').getByText('The action caused a write that failed.').waitFor();
  const changes = await region('Since the last pass').innerText();
  for (const line of ['src/store.ts', '− POST /api/login → 200', '+ POST /api/log-in → 401'])
    expect(changes).toContain(line);
  await expectUsable();
  await follow('Open the verdict');
  await region('What happened').getByText('POST /api/log-in').waitFor();
});

test('a picture shows its baseline, the current page and the difference', async () => {
  const { sessionId } = await rig.call('lease', { action: 'acquire', url: rig.origin });
  await rig.call('screenshot', { sessionId, name: 'login' });
  await rig.call('act', { sessionId, ...SIGN_IN[0] });
  expect((await rig.call('visual_diff', { sessionId, baseline: 'login' })).matched).toBe(false);
  await rig.call('lease', { action: 'release', sessionId });

  await visit.go('pictures');
  await shows(/pixels changed/);
  for (const kind of ['Baseline', 'Current', 'Difference'])
    await visit.page.getByAltText(`${kind} of login`).evaluate((image: HTMLImageElement) => image.decode());
  await expectUsable();
});

test('a code works once, a key outlives the daemon, and neither opens the tools', async () => {
  const { project, browser } = rig;
  const { page, base } = visit;
  const ask = (path: string, headers: Record<string, string>, body = {}) =>
    fetch(new URL(path, base), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
  const address = await newAddress(project);
  expect(address).not.toContain(project.pairingToken);
  expect((await ask('api/enter', {}, { code: address.split('=')[1] })).status).toBe(200);
  const late = await visitDashboard(browser, address);
  await shows('This browser has not been let in', late);
  await late.page.goto(await newAddress(project));
  await shows('Click “Sign in”', late);
  await late.page.close();

  const authorization = `Bearer ${await page.evaluate<string>("localStorage.getItem('reticle:key')")}`;
  expect((await ask('api/overview', {})).status).toBe(401);
  expect((await ask('api/overview', { authorization: authorization.replace(' ', ' 1') })).status).toBe(401);
  expect((await ask('api/overview', { authorization, origin: rig.origin })).status).toBe(403);
  for (const path of ['/mcp', '/dashboard-address']) expect((await ask(path, { authorization })).status).toBe(403);
  project.write('../outside.ts', 'export {};');
  for (const path of ['../outside.ts', '.gitignore'])
    expect(await (await ask('api/excerpt', { authorization }, { path, line: 1 })).json()).toMatchObject({ lines: [] });
  expect((await fetch(base)).headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);

  await visit.go('');
  await project.cli('stop');
  await shows('Reticle is not running');
  await project.cli('call', 'tools');
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await shows('Click “Sign in”');
});

test('--db serves exported files with no project and no daemon, and refuses any other file by name', async () => {
  const elsewhere = await Project.create();
  onTestFinished(() => elsewhere.remove());
  for (const name of ['one.db', 'two.db']) await rig.project.cli('export', join(elsewhere.root, name));
  const refusal = await elsewhere.cli('dashboard', '--no-open', '--db', 'package.json');
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringContaining('package.json is not a Reticle log') });

  const args = [BIN, 'dashboard', '--no-open', '--json', '--db', 'one.db', '--db', 'two.db'];
  const server = spawn(process.execPath, args, { cwd: elsewhere.root, env: elsewhere.env });
  onTestFinished(() => void server.kill());
  const exported = await visitDashboard(rig.browser, JSON.parse(String(await once(server.stdout, 'data'))).url);
  await follow('two.db', exported);
  await follow(/^Click “Sign in”/, exported);
  await region('What happened', exported).waitFor();
  await exported.go('flows/sign-in');
  await shows('1 of 2', exported);
  await region('Steps', exported).getByText('Fill “Password”').waitFor();
  await exported.go('pictures');
  await shows('An export holds no images', exported);
  expect(existsSync(join(elsewhere.root, '.reticle'))).toBe(false);
});
