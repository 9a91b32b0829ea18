import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { contentHash } from '../../adapters/content-hash.ts';
import { changesSince, pathsOf } from '../gate/covered.ts';
import { createRepository, flowOf } from '../gate/testing/repository.ts';
import { WorkTree } from '../gate/work-tree.ts';
import { watchFiles } from './covering.ts';

const MAIN = "export const pages = import.meta.glob(['./pages/*.js', '!./pages/_*.js', '@/posts/*.md']);";

/** A page that loaded one module and one image from a dev server under `/app/`. */
async function load(served) {
  const server = createServer((_request, response) => response.end(JSON.stringify(served))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const paths = ['', '@reticle/page.js', 'src/main.js?t=1', 'src/my%20logo.svg'];
  return new Set(paths.map((path) => `http://127.0.0.1:${server.address().port}/app/${path}`));
}

function createApp() {
  const repository = createRepository();
  repository.write('src/main.js', MAIN);
  repository.write('src/my logo.svg', '<svg/>');
  const modules = {
    '/app/src/main.js': { 'src/main.js': contentHash(MAIN) },
    '/app/src/cart.js': { 'src/cart.js': 'other' },
  };
  return { ...repository, served: { root: repository.root, modules, always: {} } };
}

it('covers what the page asked for, and a file that a glob import will take in', async () => {
  const { root, write, served } = createApp();
  const { covered } = await (await watchFiles(root, flowOf()))(await load(served));
  expect(pathsOf(covered)).toEqual(['src/main.js', 'src/my logo.svg']);
  write('src/pages/new.js', '');
  write('src/posts/new.md', '');
  write('notes.md', '');
  expect(changesSince(covered, await WorkTree.read(root))).toEqual(['src/pages/new.js', 'src/posts/new.md']);
});

it('covers a file that an import could lead to instead, whether it is there yet or not', async () => {
  const { root, write, served } = createApp();
  write('src/main.ts', '');
  const { covered, unsteady } = await (await watchFiles(root, flowOf()))(await load(served));
  expect([unsteady, changesSince(covered, await WorkTree.read(root))]).toEqual([[], []]);
  for (const path of ['src/main.mjs', 'src/main.css', 'src/main.test.js']) write(path, '');
  expect(changesSince(covered, await WorkTree.read(root))).toEqual(['src/main.mjs']);
});

it.each([
  ['a bundle', () => 'not found'],
  ["another checkout's server", (served) => ({ ...served, root: '/elsewhere' })],
])('covers every file for %s', async (_name, answer) => {
  const { root, served } = createApp();
  const { covered } = await (await watchFiles(root, flowOf()))(await load(answer(served)));
  expect([covered.globs, pathsOf(covered)]).toEqual([['**'], expect.arrayContaining(['src/cart.js'])]);
});

it('names a module that was served in an older version, and a covered file that changed or went during the run', async () => {
  const { root, write, remove, served } = createApp();
  write('src/main.js', 'edited');
  const finish = await watchFiles(root, flowOf(undefined, { covers: ['src/cart.js', 'src/auth'] }));
  write('src/cart.js', 'edited');
  remove('src/auth/token.js');
  expect((await finish(await load(served))).unsteady).toEqual(
    expect.arrayContaining(['src/main.js', 'src/cart.js', 'src/auth/token.js']),
  );
});

it("names a module of which a container's server holds another version", async () => {
  const { root, write, served } = createApp();
  write('src/main.js', 'edited');
  const finish = await watchFiles(root, flowOf());
  expect((await finish(await load({ ...served, root: '/app' }))).unsteady).toEqual(['src/main.js']);
});

it('covers a file that the flow uploads', async () => {
  const { root, write, served } = createApp();
  write('samples/prices (2).csv', 'a');
  const steps = [{ action: 'upload', args: { path: './samples/prices (2).csv' } }];
  const { covered } = await (await watchFiles(root, flowOf(undefined, { steps })))(await load(served));
  expect(pathsOf(covered)).toContain('samples/prices (2).csv');
});

it('refuses a glob of covers that no longer matches a file', async () => {
  const { root } = createApp();
  symlinkSync('src', join(root, 'linked'));
  const flow = flowOf(undefined, { covers: ['src/auth', 'api/**', 'linked/**'] });
  await expect(watchFiles(root, flow)).rejects.toMatchObject({ details: { empty: ['api/**', 'linked/**'] } });
});

it.each(['(shop)', '[id]', '{a,b}', '@(x)+!'])(
  'covers what a glob import in the folder %s will take in',
  async (name) => {
    const { root, write, served } = createApp();
    write(`src/${name}/all.js`, MAIN);
    served.modules['/app/src/main.js'] = { [`src/${name}/all.js`]: contentHash(MAIN) };
    const { covered } = await (await watchFiles(root, flowOf()))(await load(served));
    write(`src/${name}/pages/new.js`, '');
    expect(changesSince(covered, await WorkTree.read(root))).toEqual([`src/${name}/pages/new.js`]);
  },
);

it('takes an exclusion from the globs of covers, and from nothing else', async () => {
  const { root, write, served } = createApp();
  write('api/app.py', '');
  const flow = flowOf(undefined, { covers: ['api/**', '!api/test', '!**/*.json'] });
  const { covered } = await (await watchFiles(root, flow))(await load(served));
  for (const path of ['README.md', 'api/test/a.py', 'api/a.json', 'api/new.py', 'package.json']) write(path, '');
  expect(changesSince(covered, await WorkTree.read(root))).toEqual(['api/new.py', 'package.json']);
  await expect(watchFiles(root, { ...flow, covers: ['!api/test'] })).rejects.toThrow('must match a file');
});
