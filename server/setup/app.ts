import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join, resolve } from 'node:path';
import { readJson } from '../../adapters/json-file.ts';
import { pathFrom } from '../../adapters/paths.ts';
import { nearestWith } from '../../adapters/project.ts';
import { UserError } from '../../schema/user-error.ts';

export type Bundler = 'vite' | 'next' | 'webpack' | 'none';

export interface Manifest {
  type?: string;
  version?: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  workspaces?: unknown;
  babel?: unknown;
}

export interface App {
  folder: string;
  bundler: Bundler;
  /** For people, such as "SvelteKit". */
  name: string;
  /** Missing for an app that is not a Node package. */
  manifest?: Manifest;
  /** The bundler's config, if the app has one. */
  configFile?: string;
}

/** The first whose package the app depends on. */
const KINDS: [dependency: string, Bundler, name: string][] = [
  ['next', 'next', 'Next.js'],
  ['@sveltejs/kit', 'vite', 'SvelteKit'],
  ['@react-router/dev', 'vite', 'React Router'],
  // These use Vite without letting it serve their pages.
  ['nuxt', 'none', 'Nuxt'],
  ['laravel-vite-plugin', 'none', 'Laravel'],
  ['vite-plugin-ruby', 'none', 'Rails'],
  ['vite', 'vite', 'Vite'],
  ['webpack', 'webpack', 'webpack'],
];

const OLDEST_VITE = 6;
const WORKSPACE_DEPTH = 3;
const EXTENSIONS = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'];

export const firstFile = (folder: string, names: string[]): string | undefined =>
  names.map((name) => join(folder, name)).find((path) => existsSync(path));

export function manifestIn(folder: string): Manifest | undefined {
  const path = join(folder, 'package.json');
  return existsSync(path) ? Object(readJson(path)) : undefined;
}

export const dependsOn = (manifest: Manifest | undefined, name: string): boolean =>
  name in { ...manifest?.dependencies, ...manifest?.devDependencies };

export const devScriptOf = ({ manifest }: App): string | undefined =>
  ['dev', 'serve', 'start'].find((name) => manifest?.scripts?.[name]);

export function appIn(folder: string): App {
  const manifest = manifestIn(folder);
  const configOf = (bundler: string) =>
    firstFile(
      folder,
      EXTENSIONS.map((it) => `${bundler}.config.${it}`),
    );
  // In a workspace the bundler may be a dependency of the root alone.
  const [, bundler = 'none', name = 'an app with no supported bundler'] =
    KINDS.find(([dependency]) => dependsOn(manifest, dependency)) ?? KINDS.find(([it]) => configOf(it)) ?? [];
  return { folder, bundler, name, manifest, configFile: configOf(bundler) };
}

/** A folder may be closed to this user, as a database's volume is. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function appsBelow(folder: string, depth: number): App[] {
  return entriesOf(folder)
    .filter((entry) => entry.isDirectory() && !/^(\.|(node_modules|vendor|dist|target)$)/.test(entry.name))
    .flatMap(({ name }) => {
      const child = join(folder, name);
      if (!existsSync(join(child, 'package.json'))) return depth > 1 ? appsBelow(child, depth - 1) : [];
      const app = appIn(child);
      return app.bundler !== 'none' && devScriptOf(app) ? [app] : [];
    });
}

export const isWorkspaceRoot = (folder: string): boolean =>
  manifestIn(folder)?.workspaces !== undefined || existsSync(join(folder, 'pnpm-workspace.yaml'));

/** The project's own app, else those of its workspaces or subfolders. Never empty. */
export function findApps(root: string): App[] {
  const own = appIn(root);
  const isApp = own.bundler !== 'none' && (own.configFile !== undefined || !isWorkspaceRoot(root));
  const below = isApp ? [] : appsBelow(root, WORKSPACE_DEPTH);
  return below.length > 0 ? below : [own];
}

export function chooseApp(root: string, named: string | undefined): App {
  if (named !== undefined) {
    const folder = resolve(named.replaceAll('\\', '/'));
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new UserError(`--app ${named} is not a folder.`);
    return appIn(realpathSync(folder));
  }
  const apps = findApps(root);
  if (apps.length === 1) return apps[0]!;
  const choices = apps.map(({ folder }) => `--app ${pathFrom(process.cwd(), folder)}`);
  throw new UserError(`This project has several apps. Choose one: ${choices.join(', ')}`);
}

/** Where the app finds this package, as a path that does not change with its version. */
export function installedFolder(folder: string): string | undefined {
  const owner = nearestWith(folder, 'node_modules/reticle/dist/daemon.js');
  return owner && join(owner, 'node_modules', 'reticle');
}

export function versionProblem({ folder, bundler }: App): string | undefined {
  const owner = bundler === 'vite' && nearestWith(folder, 'node_modules/vite/package.json');
  const version = owner && manifestIn(join(owner, 'node_modules', 'vite'))?.version;
  const isOld = version && Number.parseInt(version) < OLDEST_VITE;
  return isOld ? `Reticle needs Vite ${OLDEST_VITE} or later, and this app has ${version}.` : undefined;
}
