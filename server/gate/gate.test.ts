import {
  chmodSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  unlinkSync,
  utimesSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Redactor } from '../redaction/redactor.ts';
import { audit } from '../store/audit.ts';
import { EventLog } from '../store/event-log.ts';
import { openLog, scratchPath } from '../store/testing/scratch-log.ts';
import { affectedFlows } from './affected.ts';
import { changesSince } from './covered.ts';
import { runGate } from './gate.ts';
import { History } from './history.ts';
import { createRepository, flowOf, scratchFolder } from './testing/repository.ts';
import { weakeningsOf } from './weakening.ts';
import { WorkTree } from './work-tree.ts';

async function proved(below = '', options = {}) {
  const repository = createRepository(below);
  await repository.run('passed', options);
  expect(await repository.gate()).toMatchObject({ pass: true });
  return repository;
}

it('refuses with no evidence, and with no flows', async () => {
  const repository = createRepository();
  expect(await repository.gate()).toMatchObject({ pass: false, flows: [{ state: 'unproved' }] });
  repository.remove('.reticle/flows/pay.json');
  expect((await repository.gate({ accept: ['pay'] })).pass).toBe(false);
});

it.each([
  ['an edit', 'src/cart.js', ({ write }) => write('src/cart.js', 'export const total = 4;\n')],
  ['a deletion', 'src/cart.js', ({ remove }) => remove('src/cart.js')],
  ['a rename', 'src/cart.js', ({ git }) => git('mv', 'app/src/cart.js', 'app/src/basket.js')],
  ['a new file that takes over an import', 'src/cart.mjs', ({ write }) => write('src/cart.mjs', 'a')],
  ['a new lockfile above the project', '../pnpm-lock.yaml', ({ write }) => write('../pnpm-lock.yaml', 'a')],
  ['a new build config', 'postcss.config.js', ({ write }) => write('postcss.config.js', 'a')],
  ['an untracked file under covers', '../api/ü b.py', ({ write }) => write('../api/ü b.py', 'a')],
])('is outdated by %s, also once committed', async (_name, path, change) => {
  const repository = await proved('app', { globs: ['../api'] });
  change(repository);
  const refusal = { pass: false, flows: [{ state: 'outdated', changed: [path] }] };
  expect(await repository.gate()).toMatchObject(refusal);
  repository.commit();
  expect(await repository.gate()).toMatchObject(refusal);
});

it("takes a new file of a folder's name for a change to that folder's index", async () => {
  const { root, log, write, run, gate } = createRepository();
  write('src/auth/index.js', 'a');
  await run('passed', { files: ['src/auth/index.js'] });
  write('src/auth.js', 'b');
  expect(await gate()).toMatchObject({ flows: [{ state: 'outdated', changed: ['src/auth.js'] }], uncovered: [] });
  expect((await affectedFlows(root, new History([log.db]), { files: ['src/auth.js'] })).flows).toEqual(['pay']);
});

it('refuses a failure that is newly excused in the settings, until that is accepted', async () => {
  const { write, commit, run, gate } = createRepository('app');
  write('.reticle.json', '\uFEFF{ "ignore": ["/stats/"] }\r\n');
  commit();
  write('.reticle.json', { ignore: ['/stats/visits', '/api/'] });
  await run();
  const weakened = [{ name: '.reticle.json', how: ['failures are ignored for /api/'], accepted: false }];
  expect(await gate()).toMatchObject({ pass: false, weakened });
  expect((await gate({ accept: ['.reticle.json'] })).pass).toBe(true);
});

it('lists changed source that no flow covers, and fails on it only when strict', async () => {
  const { write, gate } = await proved('app');
  for (const path of ['src/new.js', 'src/new.test.js', 'README.md']) write(path, 'a');
  expect(await gate()).toMatchObject({ pass: true, uncovered: ['src/new.js'] });
  expect((await gate({ strict: true })).pass).toBe(false);
});

it('gives the same answer in a CRLF checkout at another path, which lacks ignored files', async () => {
  const { git, write, commit, run, log, gate } = createRepository('app');
  write('.gitignore', 'generated.js\n');
  write('generated.js', 'a');
  commit();
  await run('passed', { files: ['src/cart.js', 'generated.js'] });
  const other = scratchFolder();
  git('clone', '-c', 'core.autocrlf=true', '.', other);
  expect(readFileSync(join(other, 'app/src/cart.js'), 'utf8')).toContain('\r\n');
  expect(await runGate(join(other, 'app'), new History([log.db]), { isCi: true })).toMatchObject({
    pass: true,
    weakened: [],
  });
  write('generated.js', 'b');
  expect((await gate()).pass).toBe(false);
});

it('covers every file of a bundle, but not an exported log beside them', async () => {
  const { root, write, log, state } = await proved('', { globs: ['**'] });
  log.db.$client.prepare('vacuum into ?').run(join(root, 'evidence.bin'));
  expect(await state()).toBe('proved');
  write('notes.txt', 'a');
  expect(await state()).toBe('outdated');
});

it('wants three passes in a row after a failure on the same files', async () => {
  const { run, state, write, gate } = createRepository();
  await run('failed');
  expect(await state()).toBe('failing');
  for (const outcome of ['passed', 'passed', 'unknown', 'passed', 'unstarted', 'passed']) await run(outcome);
  expect((await gate()).flows).toMatchObject([{ state: 'flaky', passesNeeded: 1 }]);
  await run();
  expect(await state()).toBe('proved');
  await run('drifted');
  expect(await state()).toBe('flaky');
  write('src/cart.js', 'fixed');
  await run();
  expect(await state()).toBe('proved');
});

it('counts no heal trial, fault replay or run that did not start', async () => {
  const { run, state } = createRepository();
  await run('passed', { purpose: 'heal' });
  expect(await state()).toBe('unproved');
  await run();
  await run('failed', { purpose: 'fault' });
  await run('unstarted');
  expect(await state()).toBe('proved');
});

it('counts a run once however many files hold it, and heeds a failure in any', async () => {
  const { run, gate, log } = createRepository();
  const shard = openLog();
  await run('failed', { into: shard });
  await run();
  expect((await gate({}, [log.db, log.db, shard.db, log.db])).flows).toMatchObject([
    { state: 'flaky', passesNeeded: 2 },
  ]);
});

it('keeps paths and names whole when a typed secret is spelled like them', async () => {
  const { run, state, log } = createRepository();
  const redactor = new Redactor('key');
  for (const secret of ['cart', 'auth', 'passed', 'verify']) redactor.learn(secret);
  await run('passed', { into: new EventLog(log.db, redactor) });
  expect(await state()).toBe('proved');
  expect(audit(log.db).differingProjections).toEqual([]);
});

const PAID = flowOf().steps[0].until;

it.each([
  ['loosened', flowOf({ kind: 'signal', name: 'paid' })],
  ['made optional', flowOf({ kind: 'anyOf', predicates: [PAID, { kind: 'settled' }] })],
  ['moved to an assert', flowOf(PAID, { steps: [{ assert: PAID }] })],
  ['propped up by a mock', flowOf(PAID, { steps: [{ mocks: [{ urlContains: '/pay' }] }, ...flowOf().steps] })],
])('refuses a flow whose claim is %s, until that is accepted', async (_name, flow) => {
  const { write, run, gate, git, commit } = createRepository('app');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  write('.reticle/flows/pay.json', flow);
  commit();
  await run();
  expect(await gate()).toMatchObject({ pass: false, weakened: [{ name: 'pay' }] });
  expect((await gate({ accept: ['pay'] })).pass).toBe(true);
});

const [MOCK, CLEAR, PAY] = [{ mocks: [{ urlContains: '/pay' }] }, { mocks: [] }, flowOf().steps[0]];
const QUIET = { kind: 'console', level: 'error', absent: true };

it.each([
  ['a mock is no longer cleared', [MOCK, PAY, CLEAR, PAY], [MOCK, PAY, PAY], 1],
  ['a mock is set earlier', [PAY, MOCK, PAY], [MOCK, PAY, PAY], 1],
  ['an absence is judged over no action', [PAY, { assert: QUIET }], [PAY, { assert: QUIET, over: 0 }], 1],
  ['a claim is added under a mock', [MOCK, PAY], [MOCK, PAY, { assert: QUIET }], 0],
  ['a mock is dropped', [MOCK, PAY], [PAY], 0],
])('counts the weakenings when %s', (_name, before, after, count) => {
  expect(weakeningsOf({ steps: before }, { steps: after })).toHaveLength(count);
});

it('takes a folder that has become a file, and a link that loops, as changes', async () => {
  const { root, write, gate } = await proved('', { globs: ['**'] });
  rmSync(join(root, 'src/auth'), { recursive: true });
  write('src/auth', 'a');
  symlinkSync('loop', join(root, 'loop'));
  expect((await gate()).flows).toMatchObject([
    { state: 'outdated', changed: ['src/auth/token.js', 'loop', 'src/auth'] },
  ]);
});

it('sees an edit that keeps the size and the modification time of a file that it has hashed', async () => {
  const { root, write, state } = await proved();
  const file = join(root, 'src/cart.js');
  utimesSync(file, 1000, 1000);
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => vi.restoreAllMocks());
  expect(await state()).toBe('proved');
  write('src/cart.js', 'export const total = 4;\n');
  utimesSync(file, 1000, 1000);
  expect(await state()).toBe('outdated');
});

it('refuses when git cannot list the changes', async () => {
  const { top, git, write, gate } = await proved();
  write('src/new.js', 'a');
  const tree = git('rev-parse', 'HEAD:src').toString().trim();
  git('rm', '--cached', 'src/cart.js');
  rmSync(join(top, '.git/objects', tree.slice(0, 2), tree.slice(2)));
  await expect(gate({ strict: true })).rejects.toThrow('git cannot list the changes');
});

it('names a flow file whose name is not allowed', async () => {
  const { write, gate } = await proved();
  write('.reticle/flows/pay (copy).json', flowOf());
  expect((await gate()).broken[0].error).toMatch(/^\.reticle\/flows\/pay \(copy\)\.json: A name has/);
});

it('takes a new target and an added claim as no weakening, but wants a new pass', async () => {
  const { write, run, gate } = await proved();
  const until = { kind: 'allOf', predicates: [{ kind: 'route', pathname: '/done' }, PAID] };
  write('.reticle/flows/pay.json', flowOf(PAID, { steps: [{ action: 'click', target: { testid: 'buy' }, until }] }));
  expect(await gate()).toMatchObject({ pass: false, weakened: [] });
  await run();
  expect((await gate()).pass).toBe(true);
});

it('takes a reformatted flow as the same, and refuses a broken one', async () => {
  const { write, gate } = await proved();
  const { start, steps } = flowOf();
  write('.reticle/flows/pay.json', `\uFEFF${JSON.stringify({ steps, start }, null, '\t').replaceAll('\n', '\r\n')}`);
  expect((await gate()).pass).toBe(true);
  write('.reticle/flows/other.json', '{\n<<<<<<< HEAD\n}');
  expect(await gate()).toMatchObject({
    pass: false,
    broken: [{ error: expect.stringContaining('other.json:2 has a merge marker') }],
  });
});

it('does not take a flow that the base branch has gained since for a deleted one', async () => {
  const { git, write, commit, gate } = await proved();
  git('checkout', '-b', 'ahead');
  write('.reticle/flows/later.json', flowOf());
  commit();
  git('checkout', 'main');
  expect((await gate({ since: 'ahead' })).pass).toBe(true);
});

it('refuses a base that it cannot find', async () => {
  const { gate } = await proved();
  await expect(gate({ isCi: true })).rejects.toThrow('pass --since');
  await expect(gate({ since: '--all' })).rejects.toThrow('git knows no commit "--all"');
});

it.each([1, 4096])('refuses by name a log that has lost its last %i bytes', async (lost) => {
  const { root, log } = await proved();
  const path = scratchPath();
  log.db.$client.prepare('vacuum into ?').run(path);
  truncateSync(path, statSync(path).size - lost);
  expect(() => History.open(root, [path])).toThrow(`${path} is not a Reticle log`);
});

it('names the flows that an edit touches, and those that have never passed', async () => {
  const { root, write, run, log, commit } = await proved();
  for (const name of ['profile', 'fresh']) write(`.reticle/flows/${name}.json`, flowOf());
  await run('passed', { flow: 'profile', files: ['src/auth/token.js'] });
  commit();
  write('src/cart.js', 'edited');
  const affected = (edit) => affectedFlows(root, new History([log.db]), edit);
  expect(await affected({})).toEqual({ flows: ['fresh', 'pay'], unmeasured: ['fresh'], uncovered: [] });
  expect(await affected({ files: ['./README.md'] })).toMatchObject({ flows: ['fresh'], uncovered: ['README.md'] });
  expect((await affected({ files: ['src/auth/'] })).flows).toEqual(['fresh', 'pay', 'profile']);
});

/** A repository of its own at `lib`, with one file. */
function nest({ git, write }) {
  write('lib/sum.js', 'a');
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'start']]) git('-C', 'lib', ...args);
}

function inHook(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

it("sees a submodule's files from a git hook, and refuses one that git cannot list", async () => {
  const repository = createRepository();
  const { top, write, commit, run, gate } = repository;
  nest(repository);
  commit();
  await run('passed', { globs: ['**'] });
  write('lib/new.js', 'a');
  inHook({ GIT_INDEX_FILE: '.git/index', GIT_DIR: join(top, '.git'), GIT_LITERAL_PATHSPECS: '1' });
  expect((await gate()).flows).toMatchObject([{ state: 'outdated', changed: ['lib/new.js'] }]);
  write('lib/.git/index', 'torn');
  await expect(gate()).rejects.toThrow(`git cannot list the files of ${join(top, 'lib')}`);
  rmSync(join(top, 'lib/.git/HEAD'));
  await expect(gate()).rejects.toThrow('git cannot list the files of');
});

it('sees a deleted flow from the hook of a linked work tree', async () => {
  const { top, git } = createRepository('web');
  const linked = join(scratchFolder(), 'linked');
  git('worktree', 'add', linked);
  rmSync(join(linked, 'web/.reticle/flows/pay.json'));
  inHook({ GIT_DIR: join(top, '.git/worktrees/linked') });
  expect((await runGate(join(linked, 'web'), new History([]))).weakened).toMatchObject([{ name: 'pay' }]);
});

it('sees a link that leads to another folder, and agrees with a checkout that has no links', async () => {
  const { root, git, log, commit, run, gate } = createRepository();
  symlinkSync('src/auth', join(root, 'current'));
  commit();
  await run('passed', { globs: ['**'] });
  const other = scratchFolder();
  git('clone', '-c', 'core.symlinks=false', '.', other);
  expect((await runGate(other, new History([log.db]))).pass).toBe(true);
  unlinkSync(join(root, 'current'));
  symlinkSync('src', join(root, 'current'));
  expect((await gate()).flows).toMatchObject([{ state: 'outdated', changed: ['current'] }]);
});

it('sees a lost executable bit, and takes it from the index where git does', async () => {
  const { root, git, commit, run, gate, state } = createRepository();
  chmodSync(join(root, 'src/cart.js'), 0o755);
  commit();
  await run();
  chmodSync(join(root, 'src/cart.js'), 0o644);
  expect((await gate()).flows).toMatchObject([{ state: 'outdated', changed: ['src/cart.js'] }]);
  git('config', 'core.fileMode', 'false');
  chmodSync(join(root, 'src/auth/token.js'), 0o755);
  expect(await state()).toBe('proved');
  git('update-index', '--chmod=-x', 'src/cart.js');
  expect(await state()).toBe('outdated');
});

it('keeps a pass that was recorded without modes', async () => {
  const { root } = createRepository();
  chmodSync(join(root, 'src/cart.js'), 0o755);
  const tree = await WorkTree.read(root);
  const fileHashes = [['src/cart.js', tree.hashOf('src/cart.js')]];
  expect(changesSince({ id: '', fileHashes, localHashes: [], globs: ['src/*.js'] }, tree)).toEqual([]);
});

it('covers a nested clone, but not another work tree of this repository', async () => {
  const repository = createRepository();
  const { root, log, git, write, run, gate } = repository;
  nest(repository);
  await run('passed', { globs: ['**'] });
  git('worktree', 'add', 'trees/other');
  write('lib/sum.js', 'b');
  expect((await gate()).flows).toMatchObject([{ state: 'outdated', changed: ['lib/sum.js'] }]);
  expect((await affectedFlows(root, new History([log.db]), {})).flows).toEqual(['pay']);
});

it.each([
  ['web', 'apps/web', ['web']],
  ['', 'web', ['src', '.reticle', '.reticle.json']],
  ['web', '', ['web/src', 'web/.reticle', 'web/.reticle.json']],
])('sees a flow that is deleted as the project moves from "%s" to "%s"', async (from, to, moved) => {
  const { top, git, write, commit } = createRepository(from);
  write('.reticle.json', { ignore: ['/stats/'] });
  commit();
  const into = moved.length === 1 ? 'apps' : to || '.';
  mkdirSync(join(top, into), { recursive: true });
  git('mv', ...moved, into);
  const weakened = async () => (await runGate(join(top, to), new History([]))).weakened;
  expect(await weakened()).toEqual([]);
  rmSync(join(top, to, '.reticle/flows/pay.json'));
  expect(await weakened()).toMatchObject([{ name: 'pay', how: ['it is deleted'] }]);
});

it('does not hold a new project to the flows of one that is deleted', async () => {
  const { top, root, write } = createRepository('old');
  write('../new/.reticle/flows/other.json', flowOf());
  rmSync(root, { recursive: true });
  expect((await runGate(join(top, 'new'), new History([]))).weakened).toEqual([]);
});

it('asks for the history in a shallow clone, unless the base is a parent of HEAD', async () => {
  const { top, git, write, commit } = createRepository();
  git('branch', 'parent');
  git('checkout', '-b', 'ahead');
  write('.reticle/flows/later.json', flowOf());
  commit();
  git('checkout', 'main');
  commit();
  const clone = scratchFolder();
  git('clone', '--depth=1', '--no-single-branch', `file://${top}`, clone);
  const gate = (since) => runGate(clone, new History([]), { since });
  await expect(gate('origin/ahead')).rejects.toThrow('Fetch the history');
  expect((await gate('origin/parent')).base).toBe(git('rev-parse', 'parent').toString().trim());
});

it.each([
  ['.reticle/flows/pay.json', 'shared/pay.json'],
  ['.reticle/flows', 'shared'],
])('compares a flow through the link %s', async (link, target) => {
  const { root, git, write, commit, gate } = createRepository('app');
  write('../shared/pay.json', flowOf());
  rmSync(join(root, link), { recursive: true });
  symlinkSync(relative(join(root, link, '..'), join(root, '..', target)), join(root, link));
  git('add', '--force', join(root, link));
  commit();
  expect((await gate()).weakened).toEqual([]);
  write('../shared/pay.json', flowOf({ kind: 'signal', name: 'paid' }));
  expect((await gate()).weakened).toMatchObject([{ how: [expect.stringContaining('a claim is removed')] }]);
});

it('takes a flow that is linked from outside the repository as it is', async () => {
  const { root, commit, gate } = createRepository();
  const [inside, outside] = [join(root, '.reticle/flows/pay.json'), join(scratchFolder(), 'pay.json')];
  renameSync(inside, outside);
  symlinkSync(outside, inside);
  commit();
  expect((await gate()).weakened).toEqual([]);
});

it('counts a new exclusion in covers as a weakening, and a dropped one as none', () => {
  const [wide, narrow] = [['api'], ['api', '!api/pay']].map((covers) => flowOf(PAID, { covers }));
  expect([weakeningsOf(wide, narrow), weakeningsOf(narrow, wide)]).toEqual([['it no longer covers api/pay'], []]);
});

it('names the flows of a file that is given through a link to the checkout', async () => {
  const { root, log, remove } = await proved();
  const link = join(scratchFolder(), 'link');
  symlinkSync(root, link);
  remove('src/auth/token.js');
  for (const path of ['src/cart.js', 'src/auth/token.js', 'src', ''])
    expect((await affectedFlows(root, new History([log.db]), { files: [join(link, path)] })).flows).toEqual(['pay']);
});
