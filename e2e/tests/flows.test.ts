import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { PACKAGE, Project } from '../testing/project.ts';
import { eventually } from '../testing/rig.ts';

const FIXTURE = join(PACKAGE, 'e2e/fixtures/notes');
const SAVE = { target: { testid: 'save-note' }, action: 'click' };
const click = (name, until) => ({ target: { role: 'button', name }, action: 'click', until });
const fill = (label, value) => ({ target: { label }, action: 'fill', args: { value } });

let project, origin, client, call;
const edited = new Set<string>();
const original = (path) => readFileSync(join(FIXTURE, path), 'utf8');

async function edit(path, change) {
  const content = change(original(path));
  edited.add(path);
  project.write(path, content);
  if (path.endsWith('.js'))
    await eventually(async () => (await (await fetch(`${origin}/${path}`)).text()).includes(content.trim()));
}

/** Performs calls in a tab of their own, and saves all that they did. */
async function save(flowName, calls, options = {}) {
  const { sessionId } = await call('lease', { action: 'acquire', url: origin });
  for (const [tool, args] of calls) expect(await call(tool, { ...args, sessionId })).not.toHaveProperty('error');
  const saved = await call('flow_save', { flowName, sessionId, ...options });
  await call('lease', { action: 'release', sessionId });
  return saved;
}
const act = (step) => ['act_and_wait', step];
const saveNote = (title) => [
  act(fill('Title', title)),
  act({ ...SAVE, until: { kind: 'signal', name: 'saved', dataMatches: { title } } }),
];

beforeAll(async () => {
  project = await Project.create(FIXTURE);
  [origin, { client, call }] = await Promise.all([project.serve(), connectAgent(project)]);
});
afterEach(async () => {
  for (const path of edited) await edit(path, (text) => text);
  edited.clear();
  for (const path of ['.reticle/flows', '.reticle.json'])
    rmSync(join(project.root, path), { recursive: true, force: true });
});
afterAll(async () => {
  await client.close();
  await project.remove();
});

it('keeps every claim, and passes again on a backend that keeps its data and makes up ids', async () => {
  await fetch(`${origin}/api/reset`, { method: 'POST' });
  const pin = { role: 'button', name: 'Pin', within: { role: 'listitem', text: 'Milk' } };
  const saved = await save('pin', [
    act({
      steps: [fill('Title', 'Milk'), { ...SAVE, until: { signal: 'saved', dataMatches: { id: 1 } } }],
      until: { text: 'Milk' },
    }),
    ['act', { target: pin, action: 'click' }],
    ['assert', { predicate: { net: { urlContains: '/api/notes/1/pin', status: 200 } } }],
  ]);
  expect(saved).toEqual({
    path: '.reticle/flows/pin.json',
    steps: 5,
    assertions: { grade: 'asserted', count: 3 },
    unique: ['Milk'],
  });
  expect(await call('flow_replay', { flowName: 'pin' })).toEqual({ status: 'ok' });
  expect(await call('verify')).toEqual({ total: 1, passed: 1, failed: 0 });
});

it('names the step, the edit that broke it, and only the flows that load an edited module', async () => {
  await save('note', saveNote('Tea'), { unique: ['Tea'] });
  await save('help', [act(click('Help', { signal: 'helped' }))]);
  expect(await call('flow_verify')).toMatchObject({ passed: 2 });
  expect(await call('affected', { files: ['src/help.js'] })).toMatchObject({ flows: ['help'] });
  expect(await call('verify_change', { files: ['README.md'] })).toMatchObject({
    verified: 'unknown',
    uncovered: ['README.md'],
  });

  await edit('src/tidy.js', (text) => text.replace('trim', 'toUpperCase'));
  expect(await call('flow_replay', { flowName: 'note' })).toMatchObject({
    status: 'error',
    step: 1,
    changed: ['src/tidy.js'],
  });
  const story = { flow: 'note', brokeAt: { step: 1, changed: ['src/tidy.js'] } };
  expect((await call('project', { name: 'note' })).flows).toMatchObject([story]);
  expect(JSON.parse(project.read('.reticle/project.json')).flows).toContainEqual(
    expect.objectContaining({ flow: 'note', brokeAt: expect.anything() }),
  );
  expect(await call('context')).toMatchObject({ flows: { failing: ['note'], outdated: ['help'] } });
});

it("takes each secret from the verify command's own environment, in steps and in claims", async () => {
  const unlock = (passphrase, status) => [
    act(fill('Passphrase', passphrase)),
    act(click('Unlock', { net: { status, requestMatches: { passphrase } } })),
  ];
  expect((await save('right', unlock('open-sesame', 200))).secrets).toEqual(['RETICLE_SECRET_PASSPHRASE']);
  expect((await save('wrong', unlock('open-barley', 403))).secrets).toEqual(['RETICLE_SECRET_PASSPHRASE_2']);
  expect(project.read('.reticle/flows/right.json')).not.toMatch(/sesame|REDACTED/);
  expect(await project.cli('verify')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Set RETICLE_SECRET_PASSPHRASE in'),
  });
  Object.assign(project.env, { RETICLE_SECRET_PASSPHRASE: 'open-sesame', RETICLE_SECRET_PASSPHRASE_2: 'open-oats' });
  expect(await project.cli('verify')).toMatchObject({ code: 0 });
  expect((await call('sql', { sql: "select seq from events where data like '%open-%'" })).rows).toEqual([]);
});

it('does not pass a flow whose last action fails after its verdict', async () => {
  await save('sync', [act(click('Sync', { signal: 'syncing' }))]);
  expect(await call('flow_replay', { flowName: 'sync' })).toMatchObject({
    status: 'error',
    step: 0,
    evidence: { status: 500 },
  });
});

it('fails on the late fault of an action with no claim, and logs no verdict for one that has none', async () => {
  const steps = [fill('Title', 'Tea'), click('Help', { signal: 'helped' }), click('Sync')];
  project.write('.reticle/flows/late.json', JSON.stringify({ start: { path: '/' }, steps }));
  expect(await call('flow_replay', { flowName: 'late' })).toMatchObject({
    status: 'error',
    step: 2,
    evidence: { status: 500 },
    failedAt: expect.stringContaining('src/main.js'),
  });
  const sql = "select claim from verdicts join runs using (session) where flow = 'late'";
  expect((await call('sql', { sql })).rows).toEqual([{ claim: expect.stringContaining('helped') }]);
});

it('judges a claim over actions that begin with loading the start page', async () => {
  const steps = [{ action: 'navigate', url: '/' }, click('Help'), { until: { signal: 'helped' }, over: 2 }];
  project.write('.reticle/flows/both.json', JSON.stringify({ start: { path: '/' }, steps }));
  expect(await call('flow_replay', { flowName: 'both' })).toEqual({ status: 'ok' });
});

it('replays mocks, a claim on the page load, and a failure that an assert expects', async () => {
  await save('refusal', [
    ['navigate', { url: '/?again', until: { net: { urlContains: '/api/notes', status: 200 } } }],
    ['network_mock', { mocks: [{ urlContains: '/api/notes', method: 'POST', status: 503 }] }],
    ['act', SAVE],
    ['assert', { predicate: { allOf: [{ net: { status: 503 } }, { signal: 'refused' }] } }],
  ]);
  expect(await call('flow_replay', { flowName: 'refusal' })).toEqual({ status: 'ok' });
});

it('heals a label and a testid, reports a tie, and refuses when the consequence is gone', async () => {
  await save('note', saveNote('Rye'), { unique: ['Rye'] });
  const before = project.read('.reticle/flows/note.json');
  const heal = () => call('flow_heal', { flowName: 'note', apply: true });

  await edit('index.html', (html) =>
    html.replace('"save-note">Save', '"save-a">Save</button><button data-testid="save-b">Save'),
  );
  expect(await heal()).toMatchObject({
    status: 'unhealable',
    proposals: [{ step: 1, tie: [{ testid: 'save-a' }, { testid: 'save-b' }] }],
  });
  await edit('index.html', (html) => html.replace('id="save" data-testid="save-note"', 'data-testid="store"'));
  expect(await heal()).toMatchObject({ status: 'consequence_broken', applied: false });
  expect(project.read('.reticle/flows/note.json')).toBe(before);

  await edit('index.html', (html) => html.replace('save-note', 'store').replace('Title <', 'Titel <'));
  expect(await call('flow_replay', { flowName: 'note' })).toMatchObject({ status: 'drift', step: 0 });
  expect(await heal()).toMatchObject({
    status: 'healed',
    proposals: [{ to: { name: 'Titel' } }, { to: { testid: 'store' } }],
  });
  expect(JSON.parse(project.read('.reticle/flows/note.json')).steps[1].until).toEqual(
    JSON.parse(before).steps[1].until,
  );
  expect(await call('flow_replay', { flowName: 'note' })).toEqual({ status: 'ok' });
});

it('runs a flow once for all that start from its state', async () => {
  await save('first', [act(click('Help', { signal: 'helped' }))]);
  const steps = [{ assert: { kind: 'storage', area: 'session', key: 'helped', equals: 'yes' } }];
  for (const name of ['second', 'third'])
    project.write(`.reticle/flows/${name}.json`, JSON.stringify({ from: 'first', start: { path: '/' }, steps }));
  expect(await call('flow_verify')).toMatchObject({ passed: 3 });
  expect((await call('project', { name: 'first' })).runs).toHaveLength(1);
  // Only the first loads this module, but the others start from what it stored.
  await edit('src/help.js', (text) => text.replace('notes', 'other'));
  expect((await call('context')).flows).toEqual({ outdated: ['first', 'second', 'third'] });
});

it('is not held up by an edit to another page that the dev server has served', async () => {
  await save('help', [act(click('Help', { signal: 'helped' }))]);
  project.write('about.html', '<p>Before</p>');
  await fetch(`${origin}/about.html`);
  project.write('about.html', '<p>After</p>');
  expect(await call('flow_replay', { flowName: 'help' })).toEqual({ status: 'ok' });
});

it('replays a command-line program, and covers every file', async () => {
  project.write(
    'echo.js',
    "console.log('ready'); process.stdin.on('data', (line) => console.log(`got ${line.length}`));",
  );
  project.write('.reticle.json', JSON.stringify({ commands: ['node echo.js'] }));
  const { sessionId } = await call('lease', {
    action: 'acquire',
    command: 'node echo.js',
    until: { text: 'ready' },
    timeout_ms: 30_000,
  });
  await call('act_and_wait', {
    sessionId,
    action: 'type',
    args: { text: 'abc\n' },
    until: { text: 'got 4' },
    timeout_ms: 30_000,
  });
  expect(await call('flow_save', { sessionId, flowName: 'echo' })).toMatchObject({ steps: 2 });
  await call('lease', { action: 'release', sessionId });
  expect(await call('flow_replay', { flowName: 'echo' })).toEqual({ status: 'ok' });
  expect((await call('affected', { files: ['any.txt'] })).flows).toEqual(['echo']);
});

it('runs the reset command before each flow, and does not start one when it fails', async () => {
  project.write('reset.js', "await fetch(`${process.env.RETICLE_URL}/api/reset`, { method: 'POST' });");
  project.write('.reticle.json', JSON.stringify({ reset: 'node reset.js' }));
  await save('one', saveNote('Oats'));
  project.write('.reticle/flows/two.json', project.read('.reticle/flows/one.json'));
  expect(await call('flow_verify')).toMatchObject({ passed: 2 });
  project.write('reset.js', "console.error('no database'); process.exit(1);");
  expect(await call('flow_replay', { flowName: 'one' })).toMatchObject({
    outcome: 'unstarted',
    evidence: 'no database',
  });
});

it('records, proposes claims, annotates and grades; and diffs a baseline', async () => {
  const { sessionId } = await call('lease', { action: 'acquire', url: origin });
  const inTab = (tool, args = {}) => call(tool, { ...args, sessionId });
  await inTab('baseline', { action: 'save', name: 'home' });
  await inTab('record', { action: 'start', recordingName: 'help' });
  await inTab('act_and_wait', click('Help'));
  expect((await inTab('record', { action: 'stop' })).proposed).toEqual([
    { step: 0, claims: [{ kind: 'signal', name: 'helped' }] },
  ]);
  expect(await inTab('replay', { recordingName: 'help' })).toMatchObject({
    status: 'ok',
    steps: [{ step: 0, ok: true }],
  });
  await inTab('annotate', { kind: 'intent', text: 'Help opens.' });
  expect((await inTab('flow_save', { flowName: 'help' })).assertions.grade).toBe('assertion-free');
  expect((await inTab('annotate', { kind: 'assert-signal', name: 'helped', flowName: 'help' })).assertions.grade).toBe(
    'asserted',
  );
  expect((await call('domain')).flows).toEqual([
    { name: 'help', intent: 'Help opens.', grade: 'asserted', asserts: ['signal helped'] },
  ]);

  await inTab('act_and_wait', { steps: [fill('Title', 'Figs'), SAVE] });
  const diff = await inTab('baseline', { action: 'diff', name: 'home' });
  expect(diff).toMatchObject({
    routeChanged: false,
    consoleErrors: 0,
    added: expect.arrayContaining([expect.stringMatching(/listitem.*Figs/)]),
  });
  const { exercised, untouched } = await inTab('coverage');
  expect([exercised, untouched].map((controls) => controls.some(({ name }) => name === 'Help'))).toEqual([true, false]);

  await call('flow', { action: 'delete', flowName: 'help' });
  expect(existsSync(join(project.root, '.reticle/flows/help.json'))).toBe(false);
  await inTab('lease', { action: 'release' });
});
