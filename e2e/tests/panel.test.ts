import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { accessibilityFaults } from '../testing/accessibility.ts';
import { showPanel } from '../testing/panel.ts';
import { eventually, SIGN_IN, startRig, type Rig, type Tab } from '../testing/rig.ts';

const STRICT_POLICY = "default-src 'self'; style-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";

const plainPage = (body: string, script: string, head = '') => ({
  html: `<!doctype html><html lang="en"><head>${head}<title>Plain</title></head><body>${body}<script type="module" src="/SCRIPT.js"></script></body></html>`,
  script,
});

const PAGES = {
  listens: plainPage(
    '<button id="corner">Corner</button><output></output>',
    `Object.assign(corner.style, { position: 'fixed', right: '16px', bottom: '16px' });
     corner.onclick = () => (document.querySelector('output').textContent = 'Clicked');
     window.heard = [];
     for (const type of ['pointerdown', 'click', 'keydown', 'input', 'focusin', 'securitypolicyviolation'])
       addEventListener(type, () => heard.push(type), true);`,
    `<meta http-equiv="Content-Security-Policy" content="${STRICT_POLICY}">`,
  ),
  asks: plainPage(
    '<button id="remove">Remove</button>',
    "document.getElementById('remove').onclick = () => confirm('Sure?') && document.body.append('Removed');",
  ),
  off: plainPage('<p>Off</p>', "import { reticle } from 'reticle/sdk'; window.reticle = reticle;"),
  controls: plainPage(
    `<label><input type="checkbox"> Gift</label> <label>Size <select><option>Small<option>Large</select></label>
     <label>Search <input></label> <div id="card">Open card</div> <p>Just words</p> <a href="/off.html">Next</a>`,
    'card.onclick = () => {};',
  ),
};

let rig: Rig;
let tab: Tab;

beforeAll(async () => {
  rig = await startRig(undefined, (project) => {
    project.env.RETICLE_SECRET_PASSWORD = 'correct-horse';
    for (const [name, { html, script }] of Object.entries(PAGES)) {
      project.write(`${name}.html`, html.replace('SCRIPT', `${name}-script`));
      project.write(`${name}-script.js`, script);
    }
  });
});
afterEach(() => tab.close());
afterAll(() => rig.stop());

const signIn = () => tab.call('act_and_wait', { steps: SIGN_IN, until: { kind: 'signal', name: 'signed-in' } });
const hear = () => tab.call('session', { action: 'messages', timeout_ms: 30_000 });
const logged = (sql: string) => rig.project.json('query', sql);

test('shows what the agent does and its verdict, and stays out of queries and claims', async () => {
  tab = await rig.open();
  const panel = await showPanel(tab.page);
  await signIn();
  await panel.shows('signal signed-in');
  const target = { name: 'Reorder', within: { role: 'listitem', text: 'Bubble wrap' } };
  await tab.call('act_and_wait', { target, action: 'click', until: { kind: 'text', contains: 'Reordered' } });
  await panel.shows('click “Reorder” in “Bubble wrap”');
  await panel.shows('The action caused a write that failed.');
  await tab.call('session', { action: 'narrate', text: '<b>Fixing</b> the reorder' });
  await panel.shows('<b>Fixing</b> the reorder');

  expect((await tab.call('query', { text: 'Fixing' })).count).toBe(0);
  expect((await tab.call('snapshot')).tree).not.toMatch(/Pause|Fixing/);
  expect((await tab.call('assert', { predicate: { kind: 'text', contains: 'Fixing' } })).verified).toBe('no');
  expect(await tab.page.getByText('Pause').count()).toBe(0);

  await tab.call('session', { action: 'yield' });
  await panel.shows('Your turn');
  await tab.call('session', { action: 'end', text: 'All proved' });
  await panel.shows('Agent done');
});

test('a pause refuses actions with the note, across a reload and a new daemon, until it is lifted', async () => {
  tab = await rig.open();
  const other = await rig.open();
  const panel = await showPanel(tab.page);
  await panel.press('Pause');
  await panel.write('Use the staging account');
  await eventually(async () => (await logged("select 1 from events where type = 'note.sent'")).length > 0);

  const refusal = await signIn();
  expect(refusal.error).toMatch(/A person has paused you/);
  expect(refusal.error).not.toMatch(/staging/);
  expect(refusal.fromPerson).toEqual([{ note: 'Use the staging account' }]);
  expect((await other.call('act', SIGN_IN[0])).error).toBeUndefined();
  await other.close();

  await rig.project.cli('stop');
  await tab.page.reload();
  await panel.shows('Agent paused');
  expect(await tab.call('navigate', { reload: true })).toEqual({ error: refusal.error });
  expect((await tab.call('snapshot')).tree).toMatch(/Sign in/);

  await panel.click('.pill');
  await panel.press('Resume');
  await eventually(async () => !(await tab.call('session', { action: 'messages' })).paused);
  await panel.press('Pause');
  await eventually(async () => (await tab.call('session', { action: 'messages' })).paused);
  await tab.call('session', { action: 'resume' });
  await panel.box('button', 'Pause');
  expect((await signIn()).verified).toBe('yes');
});

test('a mark carries its source line, does not click the element, and stays open until resolved', async () => {
  tab = await rig.open();
  const panel = await showPanel(tab.page);
  await panel.press('Mark');
  await tab.page.getByTestId('sign-in').click({ force: true });
  await panel.write('Should say Log in');

  const mark = {
    text: 'Should say Log in',
    element: expect.stringContaining('"Sign in"'),
    source: 'src/sign-in.tsx:23',
  };
  expect((await hear()).fromPerson).toMatchObject([{ mark }]);
  expect((await tab.call('network', { since: 0, urlContains: '/api/login' })).calls).toEqual([]);
  await panel.shows('1 mark still open');
  const { marks } = await tab.call('session', { action: 'review' });
  expect(marks).toMatchObject([mark]);
  expect((await tab.call('session', { action: 'review', resolve: 1 })).details).toEqual({ open: [marks[0].id] });
  expect((await tab.call('session', { action: 'review', resolve: marks[0].id })).marks).toEqual([]);
});

test('under a strict CSP it works unheard by the app, and leaves the target of an action clear', async () => {
  tab = await rig.open('/listens.html');
  const panel = await showPanel(tab.page);
  await panel.write('hello');
  expect((await hear()).fromPerson).toEqual([{ note: 'hello' }]);
  expect(await tab.page.evaluate('heard')).toEqual([]);
  expect(await logged(`select type from events where session = '${tab.sessionId}' and cause like 'user%'`)).toEqual([]);

  const isCovered = () =>
    tab.page.evaluate("document.elementFromPoint(innerWidth - 30, innerHeight - 24).localName === 'reticle-panel'");
  expect(await isCovered()).toBe(true);
  const click = { target: { name: 'Corner' }, action: 'click', until: { kind: 'text', contains: 'Clicked' } };
  expect((await tab.call('act_and_wait', click)).verified).toBe('yes');
  expect(await isCovered()).toBe(false);
});

test('an action and a half-written note do not take each other’s keys', async () => {
  tab = await rig.open();
  const panel = await showPanel(tab.page);
  await tab.call('act', { target: { label: 'Email' }, action: 'focus' });
  await panel.click('textarea');
  await tab.page.keyboard.type('Half');
  const query = { label: 'Email', value: 'ab' };
  const typing = { target: { label: 'Email' }, action: 'type', args: { text: 'ab' } };
  const verdict = await tab.call('act_and_wait', { ...typing, until: { kind: 'element', query, state: 'focused' } });
  expect(verdict.verified).toBe('yes');
  await tab.page.keyboard.type(' a note\n');
  expect((await hear()).fromPerson).toEqual([{ note: 'Half a note' }]);
  expect(await tab.page.getByLabel('Email').inputValue()).toBe('ab');
});

test('is off in an automated browser, and follows `present`', async () => {
  tab = await rig.open('/off.html');
  const host = tab.page.locator('reticle-panel');
  await tab.call('assert', { predicate: { kind: 'settled', quietMs: 500 }, timeout_ms: 10_000 });
  expect(await host.count()).toBe(0);
  await tab.page.evaluate('reticle.connect({ present: true })');
  await host.waitFor({ state: 'attached' });
  await tab.page.evaluate('reticle.connect({ present: false })');
  expect(await host.count()).toBe(0);
});

test('has no serious accessibility fault, and works by keyboard', async () => {
  tab = await rig.open();
  const panel = await showPanel(tab.page, 'open');
  await signIn();
  await panel.shows('signed-in');
  expect(await accessibilityFaults(tab.page, 'reticle-panel')).toEqual([]);
  await tab.page.getByRole('button', { name: 'Pause' }).press('Enter');
  await panel.shows('Agent paused');
});

test('a recorded sign-in becomes a flow with claims and no password, which replays', async () => {
  tab = await rig.open();
  const { page } = tab;
  const panel = await showPanel(page);
  expect((await tab.call('flow_save_recorded')).error).toMatch(/press Record/);
  await panel.press('Record');
  await page.getByLabel('Email').pressSequentially('demo@example.com');
  await page.getByLabel('Password').pressSequentially('correct-horse');
  await page.getByTestId('sign-in').click();
  await page.getByText('Bubble wrap').waitFor();
  await panel.write('by hand');
  await hear();

  const saved = await tab.call('flow_save_recorded');
  expect(saved).toMatchObject({ steps: 3, assertions: { grade: 'asserted' }, secrets: ['RETICLE_SECRET_PASSWORD'] });
  expect(rig.project.read(saved.path)).not.toContain('correct-horse');
  expect(await logged("select type from events where data like '%correct-h%'")).toEqual([]);
  expect((await rig.call('flow_replay', { flowName: 'by hand' })).status).toBe('ok');
  expect((await tab.call('flow_save_recorded')).error).toMatch(/A flow has the recording's name/);
});

test("records a person's input as actions, across a navigation", async () => {
  tab = await rig.open('/controls.html');
  const { page } = tab;
  const panel = await showPanel(page);
  await panel.press('Record');
  await page.getByText('Gift').click();
  await page.getByLabel('Size').press('ArrowDown');
  await page.getByLabel('Search').click();
  await page.keyboard.type('tape\n');
  await page.getByText('Just words').click();
  await page.getByText('Open card').click();
  expect((await tab.call('act', { target: { text: 'Next' }, action: 'click' })).error).toMatch(/recording a flow/);
  await page.getByText('Next').click();
  await panel.shows('Recording · 6 steps');
  await panel.click('.pill');
  await panel.write('order');

  expect((await hear()).fromPerson).toEqual([{ recorded: { steps: 6, name: 'order' } }]);
  const sql = `select action, name, args from actions where session = '${tab.sessionId}' order by seq`;
  expect(await logged(sql)).toEqual([
    { action: 'check', name: 'Gift', args: null },
    { action: 'select', name: 'Size', args: '{"value":"Large"}' },
    { action: 'fill', name: 'Search', args: '{"value":"tape"}' },
    { action: 'press', name: 'Search', args: '{"key":"Enter"}' },
    { action: 'click', name: null, args: null },
    { action: 'click', name: 'Next', args: null },
  ]);
});

test('a person who is recorded answers their own dialog, and the flow repeats the answer', async () => {
  tab = await rig.open('/asks.html');
  const panel = await showPanel(tab.page);
  tab.page.once('dialog', (dialog) => void dialog.accept());
  await panel.press('Record');
  await tab.page.getByRole('button', { name: 'Remove' }).click();
  await tab.page.getByText('Removed').waitFor();
  await panel.write('remove');
  await hear();
  const { path } = await tab.call('flow_save_recorded');
  expect(JSON.parse(rig.project.read(path)).steps).toMatchObject([{ action: 'click', args: { dialog: 'accept' } }]);
});
