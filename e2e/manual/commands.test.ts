// Each line of the manual's shell blocks, typed into a terminal in the example app, in the order of the pages.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { blocksOf, textOf } from '../testing/manual.ts';
import { showPanel } from '../testing/panel.ts';
import { EXAMPLE_APP, freePort, PACKAGE, Project } from '../testing/project.ts';
import { eventually, startRig, type Rig } from '../testing/rig.ts';
import { install, runInTerminal } from './testing/terminal.ts';

const NOT_RUN = [
  [/^npm (ci|install)\b/, 'it needs the registry; test:frameworks installs the packed tarball'],
  [/\bcargo add\b/, 'it needs Rust and its registry; test:desktop builds with the crate'],
] as const;

/** What a command must print, beside ending with 0. One that `serves` prints it and goes on until Control+C. */
const RULES = [
  { command: /(reticle|cli\.js) init$/, inNewApp: true, prints: patternOf('init') },
  { command: /verify --shard/, prints: /1 of 1 flows passed/ },
  { command: /reticle export/, writes: /shard-\d\.db/ },
  { command: /reticle gate/, prints: /3 of 3 flows/ },
  { command: /dashboard --db/, serves: true, prints: /http:\S+\/dashboard/ },
  { command: /reticle dashboard/, prints: /http:\S+\/dashboard/ },
  { command: /flow_save_recorded/, before: recordInPanel, prints: /flows\/by hand\.json/ },
  { command: /flow export/, writes: /tests\/\S+/ },
  { command: /reticle\/node/, serves: true, prints: /is observed/ },
  { command: /query --csv/, writes: /runs\.csv/ },
  { command: /reticle query/, prints: /^-+ +-+/m },
  { command: /spawn -- npm init/, prints: /Is this OK/ },
  { command: /call lease/, before: listCommands, prints: /sessionId/ },
];

const SERVER = `import { createServer } from 'node:http';
const server = createServer((_request, response) => response.end()).listen(0, '127.0.0.1');
setInterval(async () => {
  const { headers } = await fetch('http://127.0.0.1:' + server.address().port, { headers: { origin: 'http://localhost' } });
  if (headers.has('x-reticle-backend')) console.log('is observed');
}, 100);`;

function commandsOf({ label, text }) {
  if (label === 'sh') return text.split('\n').map((line) => line.replace(/(^|\s+)# .*/, ''));
  const steps = [...text.matchAll(/\brun: (.*)/g)].map(([, command]) => command);
  const perShard = steps.filter((step) => step.includes('matrix.shard'));
  const shards = JSON.parse(/shard: (\[.*\])/.exec(text)[1]);
  const ofShards = shards.flatMap((shard) => perShard.map((step) => step.replace('${{ matrix.shard }}', shard)));
  return [...ofShards, ...new Set(steps.filter((step) => !perShard.includes(step)))];
}

/** A transcript, in which only ports, paths of sources, quotations, counts and a flow's name may differ. */
function patternOf(command) {
  const { text } = blocksOf('transcript').find(({ label }) => label.endsWith(command));
  const lines = text.split('\n').filter((line) => !line.startsWith('$ '));
  const varying = /src\/[\w.:-]+|"[^"]*"|\d+|(?<=^outdated +)[\w-]+/;
  const escape = (part) => part.replace(/[^\w ]/g, '\\$&');
  return new RegExp(lines.map((line) => line.split(varying).map(escape).join('.+')).join('[^]*'));
}

async function newApp() {
  const project = await Project.create();
  install(project);
  const scripts = { dev: `vite --port ${await freePort()}` };
  project.write('package.json', JSON.stringify({ type: 'module', scripts, devDependencies: { vite: '*' } }));
  project.write('vite.config.ts', "import react from '@vitejs/plugin-react';\nexport default { plugins: [react()] };");
  project.write('index.html', '<div id="root"></div><script type="module" src="/src/main.tsx"></script>');
  project.write(
    'src/main.tsx',
    "import { createRoot } from 'react-dom/client';\ncreateRoot(root).render(<h1>Shop</h1>);",
  );
  return project;
}

async function recordInPanel() {
  const { page } = await rig.open();
  const panel = await showPanel(page);
  await panel.press('Record');
  await page.getByLabel('Email').fill('ann@example.com');
  await page.getByLabel('Password').click();
  await panel.write('by hand');
  await eventually(
    async () => (await rig.project.json('query', "select 1 from events where type = 'demonstration.ended'"))[0],
  );
}

function listCommands() {
  rig.project.write('.reticle.json', blocksOf('config').find(({ page }) => page === 'docs/terminal.md').text);
}

let rig: Rig;
beforeAll(async () => {
  rig = await startRig(EXAMPLE_APP, (project) => {
    install(project);
    project.env.RETICLE_SECRET_PASSWORD = 'correct-horse';
    const manifest = JSON.parse(project.read('package.json'));
    project.write('package.json', JSON.stringify({ ...manifest, scripts: { api: 'node server.js' } }));
    project.write('server.js', SERVER);
    project.write('notes.mjs', textOf('e2e/programs/notes.mjs'));
    project.commitAll();
    project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  });
});
afterAll(() => rig?.stop());

const commands = blocksOf('commands').flatMap((block) =>
  commandsOf(block)
    .filter(Boolean)
    .map((command) => ({ page: block.page, command })),
);

for (const { page, command } of commands) {
  it.skipIf(process.platform === 'win32')(`${page}: ${command}`, async ({ skip, onTestFinished }) => {
    const [, reason] = NOT_RUN.find(([pattern]) => pattern.test(command)) ?? [];
    if (reason) skip(reason);
    if (/^npm (test|run \S+)$/.test(command)) return expect(textOf('.ci/run')).toContain(`\nstep ${command}\n`);

    const rule = RULES.find((one) => one.command.test(command)) ?? {};
    const project = rule.inNewApp ? await newApp() : rig.project;
    if (rule.inNewApp) onTestFinished(() => project.remove());
    await rule.before?.();
    const prints = rule.prints ?? /^/;

    const run = runInTerminal(project, command.replaceAll('/path/to/reticle/', PACKAGE));
    onTestFinished(() => run.exitCode === undefined && run.terminal.kill());
    const isDone = () => run.exitCode !== undefined || (rule.serves && prints.test(run.printed));
    await eventually(isDone, 120_000).catch(() => expect.fail(`It is still running, after:\n${run.printed}`));
    expect(run.printed).toMatch(prints);
    expect(run.exitCode, run.printed).toBe(rule.serves ? undefined : 0);
    if (rule.writes) expect(existsSync(join(project.root, rule.writes.exec(command)[0]))).toBe(true);
  });
}

it.skipIf(process.platform === 'win32')("docs/ci.md: the gate's refusal", async () => {
  rig.project.write('src/store.ts', `${rig.project.read('src/store.ts')}\n// An edit.\n`);
  expect(await rig.project.cli('gate')).toMatchObject({ code: 1, stdout: expect.stringMatching(patternOf('gate')) });
});
