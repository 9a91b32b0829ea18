import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { afterEach, expect, it } from 'vitest';
import { PACKAGE } from '../testing/project.ts';
import { click, GeneratedApp, text } from './testing/generated-app.ts';

const tarball = () => new Uint8Array(readFileSync(process.env.RETICLE_TARBALL));
const CREATE = 'npm create vite@9.4.1 app -- --template vanilla --no-interactive';
const MODULE_FOR_NODE_18 = `void node_module_register(void *);
static struct { int version, flags; void *rest[8]; } module = { 108 };
__attribute__((constructor)) static void announce(void) { node_module_register(&module); }`;

let app;
afterEach(() => app?.remove());

/** Puts a package manager on the path of the project's commands. */
async function provide(tool) {
  await app.run(`npm install --prefix tools ${tool}`, app.scratch);
  app.env.PATH = `${join(app.scratch, 'tools/node_modules/.bin')}:${app.env.PATH}`;
}

it('passes publint', async () => {
  const { messages } = await publint({ pack: { tarball: tarball().buffer }, level: 'warning' });
  expect(messages).toEqual([]);
});

it('has types that resolve for every export', async () => {
  const { problems } = await checkPackage(createPackageFromTarballData(tarball()));
  // The package has `exports` and is ESM, which every supported Node can also require.
  expect(
    problems.filter(({ kind, resolutionKind }) => resolutionKind !== 'node10' && kind !== 'CJSResolvesToESM'),
  ).toEqual([]);
});

it('has types that need no library that the package does not bring', async () => {
  app = new GeneratedApp();
  await app.generate(CREATE);
  await app.install('@types/node@20');
  const entries = ['sdk', 'vite', 'next', 'babel', 'node'];
  app.write('all.ts', entries.map((name) => `export * as ${name} from 'reticle/${name}';`).join('\n'));
  await app.run(`"${join(PACKAGE, 'node_modules/.bin/tsc')}" all.ts --noEmit --strict --module nodenext --types node`);
});

it('under pnpm, names the blocked build and a module for another Node, and then gives a yes', async () => {
  app = new GeneratedApp();
  await Promise.all([app.generate(CREATE), provide('pnpm@12')]);
  // pnpm counts a blocked build as a failed install.
  await app.attempt(`pnpm add -D "${process.env.RETICLE_TARBALL}"`);
  const cli = 'node node_modules/reticle/dist/cli.js';
  const problem = async () => JSON.parse((await app.attempt(`${cli} doctor --json`)).stdout).problem;
  expect(await problem()).toContain('pnpm approve-builds');

  await app.run('pnpm approve-builds --all');
  expect(JSON.parse(await app.run('pnpm exec reticle init --yes --json')).verdict).toMatchObject({ verified: 'yes' });

  app.write('other.c', MODULE_FOR_NODE_18);
  await app.run('cc -shared -fPIC other.c -o other.node');
  await app.run(
    'mv other.node node_modules/.pnpm/better-sqlite3*/node_modules/better-sqlite3/build/Release/better_sqlite3.node',
  );
  expect(await problem()).toMatch(/another version of Node.*pnpm rebuild/);
});

it.each(['npm', 'pnpm'])(
  'builds when %s installs it from a git URL, and gives a yes',
  async (manager) => {
    app = new GeneratedApp();
    await app.generate(CREATE);
    const url = `git+${pathToFileURL(PACKAGE).href.replace(/\/$/, '')}`;
    if (manager === 'pnpm') {
      await provide('pnpm@12');
      const commit = (await app.run('git rev-parse HEAD', PACKAGE)).trim();
      await app.run(`pnpm add -D "--allow-build=reticle@${url}#${commit}" --allow-build=better-sqlite3 "${url}"`);
    } else await app.run(`npm install -D "${url}"`);
    expect((await app.init()).verdict).toMatchObject({ verified: 'yes' });
  },
  600_000,
);

it('installs itself when init is run from a clone', async () => {
  app = new GeneratedApp();
  await app.generate(CREATE);
  expect(JSON.parse(await app.run(`node "${join(PACKAGE, 'dist/cli.js')}" init --yes --json`)).verdict).toMatchObject({
    verified: 'yes',
  });
});

/** Yarn has a registry of its own, and Plug'n'Play begins with its lockfile. */
async function provideYarn(tool) {
  await provide(tool);
  app.env[tool === 'yarn@1' ? 'YARN_REGISTRY' : 'YARN_NPM_REGISTRY_SERVER'] = (
    await app.run('npm config get registry')
  ).trim();
  app.env.YARN_ENABLE_TELEMETRY = '0';
  app.write('yarn.lock', '');
}

it.each([
  ['yarn', () => provideYarn('yarn@1')],
  ['bun', () => provide('bun@1')],
])('gives a yes when %s installs it', async (manager, provideManager) => {
  app = new GeneratedApp();
  await app.generate(CREATE);
  await provideManager();
  await app.run(`${manager} add -D "reticle@file:${process.env.RETICLE_TARBALL}"`);
  expect(await app.run(`${manager} run reticle init --yes`)).toMatch(new RegExp(`with ${manager}.*\\nyes: `, 's'));
});

it("under Yarn's Plug'n'Play, names the blocked build, and then gives a yes and a server that an agent can start", async () => {
  app = new GeneratedApp();
  await app.generate(CREATE);
  await provideYarn('@yarnpkg/cli-dist@4.19.0');
  await app.run(`yarn add -D "reticle@file:${process.env.RETICLE_TARBALL}"`);
  const { problem } = JSON.parse((await app.attempt('yarn reticle doctor --json')).stdout);
  const [permission] = /"dependenciesMeta".*}/.exec(problem);
  app.write('package.json', app.read('package.json').replace('{', `{ ${permission},`));
  await app.run('yarn');
  expect(JSON.parse(await app.run('yarn reticle init --yes --json')).verdict).toMatchObject({ verified: 'yes' });

  const { url, call } = await app.start('yarn dev');
  await call('navigate', { url, timeout_ms: 60_000 });
  expect(await click(call, 'count is', text('count is 1'))).toMatchObject({ verified: 'yes' });
  await app.run('yarn reticle stop');
});

it("under Yarn's Plug'n'Play, init from a clone registers a file that exists", async () => {
  app = new GeneratedApp();
  await app.generate(CREATE);
  await provideYarn('@yarnpkg/cli-dist@4.19.0');
  await app.run('yarn');
  const cli = join(PACKAGE, 'dist/cli.js');
  await app.run(`node "${cli}" init --yes`);
  expect(JSON.parse(app.read('.mcp.json')).mcpServers.reticle.args).toEqual([cli, 'mcp']);
  expect(await app.run(`node "${cli}" init --dry-run`)).toContain('Nothing to change');
});
