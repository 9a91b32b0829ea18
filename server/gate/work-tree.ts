// The files that git does not ignore, as paths from the project's root, and their hashes.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { groupBy } from '../lists.ts';
import { stateOfFile, type FileState } from './file-hashes.ts';
import { listFiles, walk } from './file-list.ts';
import { git } from './git.ts';
import { matcherOf } from './globs.ts';
import { rivalStemsOf, stemOf } from './rivals.ts';

const LOCKS_AND_CONFIGS = [
  ...'package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock'.split(' '),
  ...'bun.lock bun.lockb deno.lock tsconfig*.json jsconfig.json .babelrc* .postcssrc* .browserslistrc'.split(' '),
  '{vite,next,nuxt,astro,svelte,postcss,tailwind,uno,babel,webpack,react-router}.config.*',
  '.env{,.local,.development,.development.local}',
];
const NEVER = /(^|\/)(\.reticle|node_modules)\/|\/$/;

/** The real path of what may not exist. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

/** The path by which git knows a file, through whatever links to folders it is named. */
export function fromRoot(root: string, file: string): string {
  const path = resolve(root, file);
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const real = isFolder ? realPathOf(path) : join(realPathOf(dirname(path)), basename(path));
  return posix.normalize(relative(root, real).replaceAll(sep, '/'));
}

/** One look at the files. It reads each at most once. */
export class WorkTree {
  readonly #states = new Map<string, FileState | undefined>();
  readonly #matches = new Map<string, string[]>();
  #byStem: Map<string | undefined, string[]> | undefined;

  private constructor(
    readonly root: string,
    readonly paths: Set<string>,
    /** The project's path from the top of its repository, such as `apps/web/`. */
    private readonly prefix: string,
    /** Where the file system keeps no executable bit, as on Windows, git's index does. */
    private readonly stagedExecutables: Set<string> | undefined,
  ) {}

  static async read(root: string): Promise<WorkTree> {
    const [listed = [], prefix = '', keepsModes] = await Promise.all([
      listFiles(root),
      git(root, 'rev-parse', '--show-prefix'),
      git(root, 'config', '--type=bool', 'core.fileMode'),
    ]);
    // Outside a repository, or in a folder that one ignores, git lists nothing of the project.
    const paths = listed.some(({ path }) => !path.startsWith('../'))
      ? listed.map(({ path }) => path)
      : await walk(root);
    const staged =
      keepsModes === 'false'
        ? new Set(listed.flatMap((file) => (file.isStagedExecutable ? file.path : [])))
        : undefined;
    return new WorkTree(root, new Set(paths.filter((path) => !NEVER.test(path))), prefix, staged);
  }

  /** What every flow depends on, in the project and in the folders above it. */
  get buildGlobs(): string[] {
    const folders = Array.from({ length: this.prefix.split('/').length }, (_, level) => '../'.repeat(level));
    const shared = folders.flatMap((folder) => LOCKS_AND_CONFIGS.map((name) => folder + name));
    return ['.reticle.json', 'index.html', ...shared];
  }

  fromTop(path: string): string {
    return posix.relative(`/${this.prefix}`, `/${path}`);
  }

  toTop(path: string): string {
    return posix.join(this.prefix, path);
  }

  /** `folder` ends in a slash, or is empty. */
  filesIn(folder: string): string[] {
    return [...this.paths].filter((path) => path.startsWith(folder));
  }

  #stateOf(path: string): FileState | undefined {
    if (!this.#states.has(path)) this.#states.set(path, stateOfFile(join(this.root, path)));
    return this.#states.get(path);
  }

  /** Nothing, for a file that does not exist. */
  hashOf(path: string): string | undefined {
    return this.#stateOf(path)?.hash;
  }

  /** As git would commit it, so that every checkout agrees. */
  isExecutable(path: string): boolean {
    return this.stagedExecutables?.has(path) ?? this.#stateOf(path)?.isExecutable ?? false;
  }

  /** The existing files that match. */
  matching(globs: string[]): string[] {
    const key = globs.join('\0');
    let found = this.#matches.get(key);
    if (!found) {
      const isMatch = matcherOf(globs);
      found = [...this.paths].filter((path) => isMatch(path) && this.hashOf(path) !== undefined);
      this.#matches.set(key, found);
    }
    return found;
  }

  /** The other existing files that an import of one of these, or of one of those in turn, could lead to. */
  rivalsOf(paths: string[]): string[] {
    const byStem = (this.#byStem ??= groupBy(this.paths, stemOf));
    const found = new Set(paths);
    const given = found.size;
    for (const path of found)
      for (const rival of rivalStemsOf(path).flatMap((stem) => byStem.get(stem) ?? []))
        if (!found.has(rival) && this.hashOf(rival) !== undefined) found.add(rival);
    return [...found].slice(given);
  }
}
