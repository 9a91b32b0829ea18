import { rmSync, writeFileSync } from 'node:fs';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import manifest from '../package.json';
import { buildPageScript } from './page-script.ts';

const shared = { bundle: true, outdir: 'dist', logLevel: 'warning', legalComments: 'eof' } satisfies BuildOptions;
const page = { ...shared, platform: 'browser', target: 'es2022' } satisfies BuildOptions;

// Only `dependencies` are installed beside the package. The rest is bundled, which starts several times faster.
const node = {
  ...shared,
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  external: [...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }), 'vite'],
  // Its main file hides its imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
} satisfies BuildOptions;

const electron = {
  ...shared,
  platform: 'node',
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  external: ['electron'],
} satisfies BuildOptions;

// A sandboxed preload fails on any `require` of Node's modules, and an app's bundler would move one to the top.
const nodeIfPresent: Plugin = {
  name: 'node-if-present',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'optional' }));
    bundler.onLoad({ filter: /./, namespace: 'optional' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule?.('${path}');`,
    }));
  },
};

// The MCP library loads Ajv, a fifth of the time to the tool list, only to check answers to questions that Reticle never asks.
const withoutAjv: Plugin = {
  name: 'without-ajv',
  setup(bundler) {
    bundler.onLoad({ filter: /validation[\\/]ajv-provider\.js$/ }, () => ({
      contents: 'export class AjvJsonSchemaValidator {}',
    }));
  },
};

const bundles: BuildOptions[] = [
  {
    ...node,
    splitting: true,
    // Node keeps a module's text in memory. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 500,
    chunkNames: 'chunks/[name]-[hash]',
    plugins: [withoutAjv],
    entryPoints: {
      cli: 'server/cli/main.ts',
      daemon: 'server/daemon/main.ts',
      'terminal-host': 'adapters/terminal/host.ts',
      'sql-process': 'server/store/sql-process.ts',
    },
  },
  { ...node, entryPoints: { node: 'adapters/node/index.ts' } },
  { ...page, format: 'iife', minify: true, entryPoints: { worker: 'sdk/workers/prelude.ts' } },
  { ...page, format: 'esm', minify: true, loader: { '.css': 'text' }, entryPoints: { panel: 'sdk/panel/main.ts' } },
  {
    ...page,
    format: 'esm',
    minify: true,
    external: ['util', 'timers'],
    entryPoints: { clock: 'sdk/clock/library.ts' },
  },
  // The app's own bundler decides what `NODE_ENV` is.
  {
    ...page,
    format: 'esm',
    define: { 'process.env.NODE_ENV': 'process.env.NODE_ENV' },
    entryPoints: {
      sdk: 'sdk/index.ts',
      'sdk-injected': 'sdk/injected.ts',
      'sdk-vite': 'sdk/frameworks/vite-sdk.ts',
      'sdk-stub': 'sdk/stub.ts',
    },
  },
  {
    ...node,
    splitting: true,
    chunkNames: 'chunks/plugin-[name]-[hash]',
    entryPoints: {
      vite: 'plugins/vite/index.ts',
      next: 'plugins/next/index.ts',
      'next-loader': 'plugins/next/loader.ts',
      babel: 'plugins/babel/index.ts',
    },
  },
  {
    ...page,
    format: 'iife',
    minify: true,
    entryPoints: { 'vite-page': 'sdk/frameworks/vite-page.ts', 'next-page': 'sdk/frameworks/next-page.ts' },
  },
  { ...electron, entryPoints: { 'electron-main': 'adapters/electron/main.ts' } },
  { ...electron, entryPoints: { 'electron-preload': 'adapters/electron/preload.ts' }, plugins: [nodeIfPresent] },
  {
    ...page,
    format: 'esm',
    minify: true,
    outdir: 'dist/dashboard',
    assetNames: '[name]',
    loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
    entryPoints: ['main.tsx', 'index.html', 'icon.svg'].map((name) => `server/dashboard/web/${name}`),
  },
];

rmSync('dist', { recursive: true, force: true });
await Promise.all(bundles.map((options) => build(options)));
for (const [name, code] of Object.entries(await buildPageScript())) writeFileSync(`dist/${name}`, code);
