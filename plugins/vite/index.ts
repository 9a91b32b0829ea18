import { readFileSync } from 'node:fs';
import { isAbsolute, posix } from 'node:path';
import type { Plugin, ResolvedConfig, ServerOptions } from 'vite';
import { distFile } from '../../adapters/package-files.ts';
import { isDependency } from '../../adapters/paths.ts';
import { findRoot } from '../../adapters/project.ts';
import { stampFile } from '../stamps/stamp-file.ts';
import { attach } from './dev-server.ts';
import { dynamicImports } from './dynamic-imports.ts';
import { keepConfigMap, observeServerCode } from './server-code.ts';
import { includedFiles, STYLESHEET } from './served-files.ts';

export interface ReticleOptions {
  /** The port for a daemon that the plugin starts. `RETICLE_PORT` comes first. */
  port?: number;
  /** Whether to put the SDK into every page. Without it, call `reticle.connect()` yourself. Default: true. */
  inject?: boolean;
  /** Whether to stamp elements with their file and line. Default: true. */
  sourceMapping?: boolean;
  /** Keeps the SDK and the stamps in a build, for a desktop app that is tested as built. Default: false. */
  desktop?: boolean;
}

const SDK = 'reticle/sdk';
const BUILT_SCRIPT = 'reticle/page.js';
const STAMPED_FILE = /\.([jt]sx|vue|svelte)$/;
/** Queries that ask for a file as data, or for one block of a component that was stamped whole. */
const NOT_SOURCE = /[?&](raw|url|vue|svelte)\b/;

const readDist = (name: string) => readFileSync(distFile(name), 'utf8');
const fileOf = (id: string) => id.split('?', 1)[0]!;

/** With a relative base, as a desktop app has, each page reaches the script from its own folder. */
const builtScriptUrl = (base: string, page: string) =>
  base === './' || base === '' ? posix.relative(posix.dirname(page), `/${BUILT_SCRIPT}`) : base + BUILT_SCRIPT;

const updateAll: NonNullable<ServerOptions['hotUpdateEnvironments']> = async (server, update) => {
  await Promise.all(Object.values(server.environments).map(update));
};

export function reticle({ port, inject = true, sourceMapping = true, desktop = false }: ReticleOptions = {}): Plugin[] {
  keepConfigMap();
  let config: ResolvedConfig;
  let root: string;
  /** False in a production build, and under Vitest, where stamps would end up in snapshots. */
  let isActive = false;
  // A plugin that is passed inline serves the old and the new server during a restart.
  const runs = new WeakMap<object, ReturnType<typeof attach>>();
  let latest: ReturnType<typeof attach> | undefined;

  const main: Plugin = {
    name: 'reticle',
    enforce: 'pre',

    config: ({ server: { watch, hotUpdateEnvironments = updateAll } = {} }) => ({
      optimizeDeps: { exclude: [SDK] },
      server: {
        ...(watch !== null && { watch: { ignored: ['**/.reticle/**'] } }),
        hotUpdateEnvironments: (server, update) =>
          hotUpdateEnvironments(server, update).finally(() => latest?.updates.handled()),
      },
    }),

    configResolved(resolved) {
      config = resolved;
      root = findRoot(config.root);
      const isUnderTest = config.plugins.some(({ name }) => name.startsWith('vitest'));
      isActive = desktop || (config.command === 'serve' && !config.isProduction && !isUnderTest);
      if (isActive && !('environments' in (resolved as object))) {
        config.logger.warn('[reticle] Reticle needs Vite 6 or later, so it is off.');
        isActive = false;
      }
    },

    configureServer: {
      order: 'pre',
      handler(server) {
        if (!isActive) return undefined;
        const run = attach(server, root, { port, inject });
        latest = run;
        runs.set(server.environments.client, run);
        const noteThrown = observeServerCode(server, root);
        return () => void server.middlewares.use(run.recordFailure).use(noteThrown);
      },
    },

    closeBundle() {
      runs.get(this.environment)?.close();
    },

    resolveId: {
      filter: { id: /^reticle\/sdk$/ },
      handler(source) {
        if (source !== SDK) return undefined;
        if (!isActive || this.environment.config.consumer === 'server') return `\0${SDK}-stub`;
        return inject ? `\0${SDK}-injected` : `\0${SDK}-vite`;
      },
    },

    load: {
      order: 'pre',
      handler(id) {
        if (id.startsWith(`\0${SDK}`)) return readDist(`${id.slice(id.indexOf('/') + 1)}.js`);
        if (!latest || !isAbsolute(id)) return undefined;
        // No request shows which files a page was rendered from on the server, so they count for every page.
        if (this.environment.config.consumer === 'server') latest.served.readAlways(fileOf(id));
        else latest.served.read(fileOf(id));
        return undefined;
      },
    },

    transform: {
      order: 'pre',
      filter: { id: /\.([jt]sx|vue|svelte)($|\?)/ },
      handler(code, id) {
        const file = fileOf(id);
        const isSource = STAMPED_FILE.test(file) && isAbsolute(file) && !isDependency(file) && !NOT_SOURCE.test(id);
        if (!isActive || !sourceMapping || !isSource) return undefined;
        return stampFile(code, file, root);
      },
    },

    transformIndexHtml: {
      order: 'post',
      handler(_html, { filename, path }) {
        latest?.served.readAlways(filename);
        if (!isActive || !inject) return undefined;
        const src = latest?.host.scriptUrl ?? builtScriptUrl(config.base, path);
        return [{ tag: 'script', attrs: { src }, injectTo: 'head-prepend' }];
      },
    },

    generateBundle() {
      if (!isActive || !inject || this.environment.config.consumer === 'server') return;
      const source = `globalThis.__reticleOptions??={allowInProduction:true};\n${readDist('page.js')}`;
      this.emitFile({ type: 'asset', fileName: BUILT_SCRIPT, source });
      for (const name of ['extras.js', 'clock.js'])
        this.emitFile({ type: 'asset', fileName: `reticle/${name}`, source: readDist(name) });
    },
  };

  const includes: Plugin = {
    name: 'reticle:included-files',
    apply: 'serve',
    transform: {
      order: 'post',
      filter: { id: STYLESHEET },
      handler(_code, id) {
        const module = latest?.server.environments.client.moduleGraph.getModuleById(id);
        for (const file of module ? includedFiles(module) : []) latest?.served.read(file);
      },
    },
  };

  return [main, includes, dynamicImports(() => isActive)];
}
