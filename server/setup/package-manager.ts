import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Agent, detect, resolveCommand } from 'package-manager-detector';
import { distFile, packageFile } from '../../adapters/package-files.ts';
import { pathFrom } from '../../adapters/paths.ts';
import { findRoot, nearestWith } from '../../adapters/project.ts';
import type { Launch } from './agents.ts';
import { type App, dependsOn, installedFolder, isWorkspaceRoot, manifestIn } from './app.ts';

export type CommandLine = [program: string, ...args: string[]];

/** These refuse to add to a workspace's root unless told that it is meant. */
const WORKSPACE_ROOT_FLAGS: Partial<Record<Agent, string[]>> = { pnpm: ['-w'], yarn: ['-W'] };

export const managerOf = async ({ folder }: App): Promise<Agent> =>
  (await detect({ cwd: folder, strategies: ['lockfile', 'packageManager-field', 'install-metadata'] }))?.agent ?? 'npm';

export function commandLine(manager: Agent, verb: 'add' | 'run' | 'install', args: string[]): CommandLine {
  const resolved = resolveCommand(manager, verb, args)!;
  return [resolved.command, ...resolved.args];
}

/** What this copy was installed from, or else its own folder. The registry's package of this name is not ours. */
function ownOrigin(): string {
  const folder = realpathSync(packageFile());
  const owner = folder.split(/[\\/]node_modules[\\/]/)[0]!;
  const manifest = basename(dirname(folder)) === 'node_modules' ? manifestIn(owner) : undefined;
  const origin = manifest?.dependencies?.reticle ?? manifest?.devDependencies?.reticle;
  if (origin?.startsWith('file:')) return `file:${resolve(owner, origin.slice('file:'.length))}`;
  return origin && /^(git|https?:|ssh:)/.test(origin) ? origin : `link:${folder}`;
}

/** Under Plug'n'Play there is no `node_modules`, and a package may be inside a zip file that only Yarn can open. */
const usesPlugAndPlay = ({ folder }: App) => nearestWith(folder, '.pnp.cjs') !== undefined;

/** The command that makes the package available to the app, if it is not yet. */
export function installCommand(app: App, manager: Agent): CommandLine | undefined {
  if (app.bundler === 'none' || installedFolder(app.folder)) return undefined;
  const isListed = dependsOn(app.manifest, 'reticle');
  if (usesPlugAndPlay(app) && (isListed || process.versions.pnp)) return undefined;
  if (isListed && !existsSync(join(app.folder, 'node_modules'))) return commandLine(manager, 'install', []);
  const origin = ownOrigin();
  const spec = /^(pnpm|yarn)/.test(manager) ? origin : origin.replace(/^link:/, 'file:');
  const atRoot = isWorkspaceRoot(app.folder) ? WORKSPACE_ROOT_FLAGS[manager] : [];
  return commandLine(manager, 'add', ['-D', ...(atRoot ?? []), `reticle@${spec}`]);
}

export function launchOf(root: string, app: App): Launch {
  const appRoot = findRoot(app.folder);
  if (process.versions.pnp) return { script: undefined, appRoot };
  const expected =
    app.bundler === 'none' || usesPlugAndPlay(app) ? undefined : join(app.folder, 'node_modules', 'reticle');
  const folder = installedFolder(app.folder) ?? expected;
  return { script: folder ? pathFrom(root, join(folder, 'dist', 'cli.js')) : distFile('cli.js'), appRoot };
}
