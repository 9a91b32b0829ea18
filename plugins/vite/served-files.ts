import { readFileSync, statSync, type Stats } from 'node:fs';
import type { EnvironmentModuleNode, ViteDevServer } from 'vite';
import { contentHash } from '../../adapters/content-hash.ts';
import { isDependency, pathFrom } from '../../adapters/paths.ts';

type Hashes = Record<string, string>;

export const STYLESHEET = /\.(css|pcss|postcss|sss|less|sass|scss|styl|stylus)($|\?)/;

/** A page runs these as it loaded them, while it may read data or an image again. */
const CODE = /\.([cm]?js|css|wasm)$/;

/** Nothing, for what is no readable file. */
function describeFile(file: string, describe: (stats: Stats) => string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? describe(stats) : undefined;
  } catch {
    return undefined;
  }
}

const versionOnDisk = (file: string) => describeFile(file, ({ mtimeMs, size }) => `${mtimeMs} ${size}`);

export const hashOnDisk = (file: string): string | undefined =>
  describeFile(file, () => contentHash(readFileSync(file)));

/** The files that a module took in without a request of their own. Tailwind lists all source here, which is left out. */
export const includedFiles = (module: EnvironmentModuleNode): string[] =>
  [...module.importedModules].flatMap(({ id, file }) => (id === null && file && STYLESHEET.test(file) ? [file] : []));

export function urlPathOf(base: string, url: string): string {
  const path = url.slice(1).replace(/[?#].*/, '');
  return new URL(base + path.replaceAll('%', '%25'), 'http://localhost').pathname;
}

/** The project's files that the dev server has read for a page, each with its hash at that moment. */
export class ServedFiles {
  readonly #root: string;
  readonly #hashes = new Map<string, string>();
  readonly #versions = new Map<string, string | undefined>();
  readonly #always = new Set<string>();
  readonly #publicFiles = new Map<string, string>();

  constructor(root: string) {
    this.#root = root;
  }

  hashOf(file: string): string | undefined {
    return this.#hashes.get(file);
  }

  read(file: string): boolean {
    const hash = isDependency(file) ? undefined : hashOnDisk(file);
    if (hash) this.#hashes.set(file, hash);
    return hash !== undefined;
  }

  /** For a file that every page depends on. */
  readAlways(file: string): void {
    if (this.read(file)) this.#always.add(file);
  }

  readPublic(urlPath: string, file: string): void {
    if (this.read(file)) this.#publicFiles.set(urlPath, file);
    else this.#publicFiles.delete(urlPath);
  }

  /** The files that may have changed since this was last asked. */
  takeSuspects(): string[] {
    return [...this.#hashes.keys()].filter((file) => {
      const [before, now] = [this.#versions.get(file), versionOnDisk(file)];
      this.#versions.set(file, now);
      return before !== now;
    });
  }

  /** Where a script or stylesheet in the public folder was served. It is in no module graph, so Vite never updates it. */
  publicCodePathsOf(file: string): string[] {
    return CODE.test(file) ? [...this.#publicFiles].filter(([, it]) => it === file).map(([path]) => path) : [];
  }

  urlPathsOf(file: string, { environments, config }: ViteDevServer): string[] {
    const modules = [...(environments.client.moduleGraph.getModulesByFile(file) ?? [])];
    return modules.flatMap((it) => (it.id ? [it] : [...it.importers])).map(({ url }) => urlPathOf(config.base, url));
  }

  report({ environments, config }: ViteDevServer) {
    const modules: Record<string, Hashes> = {};
    for (const [urlPath, file] of this.#publicFiles) modules[urlPath] = this.#hashesOf([file]);
    for (const module of environments.client.moduleGraph.idToModuleMap.values()) {
      if (!module.file || !module.url.startsWith('/') || !this.#hashes.has(module.file)) continue;
      const hashes = (modules[urlPathOf(config.base, module.url)] ??= {});
      Object.assign(hashes, this.#hashesOf([module.file, ...includedFiles(module)]));
    }
    const isHeld = (file: string) =>
      config.configFileDependencies.includes(file) ||
      Object.values(environments).some(
        ({ name, moduleGraph }) =>
          name !== 'client' && [...(moduleGraph.getModulesByFile(file) ?? [])].some((module) => module.transformResult),
      );
    // A file that has changed and is held nowhere would have been read again by any page that needs it.
    const always = [...this.#always].filter((file) => isHeld(file) || hashOnDisk(file) === this.#hashes.get(file));
    return { root: this.#root, modules, always: this.#hashesOf(always) };
  }

  #hashesOf(files: string[]): Hashes {
    const known = files.filter((file) => this.#hashes.has(file));
    return Object.fromEntries(known.map((file) => [pathFrom(this.#root, file), this.#hashes.get(file)!]));
  }
}
