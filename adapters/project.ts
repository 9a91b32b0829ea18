import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const CONFIG_FILE = '.reticle.json';

// It ignores itself too, so that a run never dirties the work tree.
const IGNORED = ['/*', '!/flows/', '!/baselines/', '!/visual/', '/visual/*.current.png', '/visual/*.diff.png', ''].join(
  '\n',
);

export function nearestWith(folder: string, file: string): string | undefined {
  if (existsSync(join(folder, file))) return folder;
  return dirname(folder) === folder ? undefined : nearestWith(dirname(folder), file);
}

/** The nearest folder upward with `.reticle.json`, else with `package.json`, else `start`. */
export function findRoot(start: string = process.cwd()): string {
  const folder = realpathSync(resolve(start));
  return nearestWith(folder, CONFIG_FILE) ?? nearestWith(folder, 'package.json') ?? folder;
}

export const statePath = (root: string, ...parts: string[]): string => join(root, '.reticle', ...parts);
export const logPath = (root: string): string => statePath(root, 'reticle.db');

export function ensureStateFolder(root: string): void {
  mkdirSync(statePath(root), { recursive: true });
  const ignoreFile = statePath(root, '.gitignore');
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, IGNORED);
}
