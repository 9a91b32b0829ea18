// A real repository with a real log, whose runs are recorded without a browser.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ensureStateFolder, logPath } from '../../../adapters/project.ts';
import { loadFlow } from '../../flows/flow-files.ts';
import { openLog } from '../../store/testing/scratch-log.ts';
import { toCovered } from '../covered.ts';
import { runGate } from '../gate.ts';
import { History } from '../history.ts';
import { WorkTree } from '../work-tree.ts';

export const flowOf = (until: object = { kind: 'signal', name: 'paid', dataMatches: { total: 3 } }, more = {}) => ({
  start: { path: '/' },
  steps: [{ action: 'click', target: { testid: 'pay' }, until }],
  ...more,
});

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reticle-gate-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function createRepository(below = '') {
  const top = scratchFolder();
  const root = join(top, below);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: top,
      stdio: 'pipe',
    });
  const write = (path, content) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  };
  const commit = () => {
    git('add', '-A');
    git('commit', '--allow-empty', '-m', 'change');
  };
  git('init', '-b', 'main');
  write('src/cart.js', 'export const total = 3;\n');
  write('src/auth/token.js', 'export const token = 1;\n');
  write('.reticle/flows/pay.json', flowOf());
  ensureStateFolder(root);
  commit();
  const log = openLog(logPath(root));

  async function run(
    outcome = 'passed',
    { flow = 'pay', files = ['src/cart.js', 'src/auth/token.js'], globs = [], purpose = 'verify', into = log } = {},
  ) {
    const tree = await WorkTree.read(root);
    const watched = [...tree.buildGlobs, ...globs];
    const covered = toCovered(
      new Map([...files, ...tree.matching(watched)].map((path) => [path, tree.hashOf(path)])),
      watched,
      tree,
    );
    into.record('', { type: 'files.covered', data: covered });
    const data = {
      id: randomUUID(),
      flow,
      flowHash: loadFlow(root, flow).hash,
      purpose,
      outcome,
      ms: 1,
      since: 0,
      covered: covered.id,
    };
    into.record('', { type: 'flow.replayed', data });
  }

  const gate = (options = {}, dbs = [log.db]) => runGate(root, new History(dbs), options);
  const state = async () => (await gate()).flows[0].state;
  return { top, root, git, write, commit, log, run, gate, state, remove: (path) => rmSync(join(root, path)) };
}
