// A replay beside the same journey in Playwright, and the gate beside a bare Node.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { PACKAGE, type Project } from '../testing/project.ts';
import { SIGN_IN, startRig, type Rig } from '../testing/rig.ts';
import { bareNode, median, race, tokensOf, type Benchmark } from './measure.ts';

const FLOWS = 200;
const RUNS_PER_FLOW = 25;
const EVENTS = 1_000_000;

const fill = (label: string, value: string) => ({ target: { label }, action: 'fill', args: { value } });
const net = (method: string, urlContains: string) => ({ kind: 'net', method, urlContains, ok: true });
const add = (name: string) => [
  fill('Name', name),
  {
    target: { testid: 'add-item' },
    action: 'click',
    until: { allOf: [net('POST', '/api/items'), { text: `Added ${name}` }] },
  },
];
const remove = (name: string) => ({
  target: { role: 'button', name: 'Remove', within: { role: 'listitem', text: name } },
  action: 'click',
  until: { allOf: [net('DELETE', '/api/items/'), { text: `Removed ${name}` }] },
});
const TEN_STEPS = [
  ...SIGN_IN.slice(0, 2),
  { ...SIGN_IN[2], until: net('POST', '/api/login') },
  fill('Quantity', '3'),
  ...add('Twine'),
  ...add('Pallet'),
  remove('Twine'),
  remove('Pallet'),
];

async function passes(project: Project, ...args: string[]): Promise<void> {
  const { code, stdout, stderr } = await project.cli(...args);
  if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}: ${stdout}${stderr}`);
}

async function replays({ project, call, origin }: Rig, report: Parameters<Benchmark>[0]): Promise<void> {
  project.write('.reticle/flows/ten.json', JSON.stringify({ start: { path: '/login' }, steps: TEN_STEPS }));
  await passes(project, 'flow', 'export', 'ten', '--out', 'tests/ten.spec.js');
  project.write(
    'playwright.config.js',
    'export default { use: { launchOptions: { executablePath: process.env.RETICLE_BROWSER } } };',
  );
  const cli = join(PACKAGE, 'node_modules/@playwright/test/cli.js');
  const options = { cwd: project.root, env: { ...project.env, RETICLE_URL: origin } };
  const own: Record<'verify' | 'playwright', number[]> = { verify: [], playwright: [] };
  const times = await race(5, {
    verify: () => passes(project, 'verify', origin, '--flow', 'ten'),
    async playwright() {
      const { stdout } = await promisify(execFile)(process.execPath, [cli, 'test', '--reporter', 'json'], options);
      own.playwright.push(JSON.parse(stdout).suites[0].specs[0].tests[0].results[0].duration);
    },
  });
  const { rows } = await call('sql', { sql: "select ms from runs where flow = 'ten' order by seq" });
  own.verify = rows.map(({ ms }: { ms: number }) => ms);
  report({
    name: 'A ten-step flow, from the shell',
    value: times.verify,
    unit: 'ms',
    beside: { name: '`playwright test`', value: times.playwright },
    most: 0.5,
  });
  report({
    name: 'The same, as each runner times it',
    value: median(own.verify.slice(1)),
    unit: 'ms',
    beside: { name: 'the Playwright test', value: median(own.playwright.slice(1)) },
    most: 0.5,
  });

  const reply = await call('verify');
  if (reply.failed !== 0) throw new Error(JSON.stringify(reply));
  report({ name: 'The reply for a passing suite', value: tokensOf(reply), unit: 'tokens', most: 23 });
}

/** Copies one real flow, with its real run, under many names; then buries them in events. */
async function gates({ project }: Rig, report: Parameters<Benchmark>[0]): Promise<void> {
  await passes(project, 'stop');
  const names = Array.from({ length: FLOWS - 4 }, (_, index) => `ten-${index}`);
  for (const name of names)
    project.write(
      `.reticle/flows/${name}.json`,
      JSON.stringify({ start: { path: '/login' }, steps: TEN_STEPS }, null, 2),
    );
  const db = new Sqlite(join(project.root, '.reticle/reticle.db'));
  const copy = db.prepare(`insert into runs (id, at, flow, flow_hash, purpose, outcome, ms, covered, since)
    select ?, at, ?, flow_hash, purpose, outcome, ms, covered, since from runs where flow = 'ten' order by seq desc limit 1`);
  db.transaction(() => {
    for (let round = 0; round < RUNS_PER_FLOW; round++) for (const name of names) copy.run(randomUUID(), name);
    db.exec(`with recursive n(i) as (select 1 union all select i + 1 from n where i < ${EVENTS})
      insert into events (session, at, type, background, data) select 's', i, 'signal.emitted', 0, json_object('name', 'tick', 'data', i) from n`);
  })();
  db.close();
  project.git('add', '-A');
  project.git('commit', '-m', 'flows');
  const { gate, node } = await race(9, { gate: () => passes(project, 'gate'), node: bareNode });
  report({
    name: `\`gate\`, ${FLOWS} flows, a million events`,
    value: gate,
    unit: 'ms',
    beside: { name: '`node -e 0`', value: node },
    most: 10,
  });
}

const benchmark: Benchmark = async (report) => {
  const rig = await startRig(undefined, (project) => {
    project.env.RETICLE_SECRET_PASSWORD = 'correct-horse';
    project.write('.gitignore', 'node_modules\ntest-results\n');
    project.git('init');
  });
  try {
    await replays(rig, report);
    await gates(rig, report);
  } finally {
    await rig.stop();
  }
};

export default benchmark;
