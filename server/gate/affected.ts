import { existsSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { lineOf, loadFlows, shownPath } from '../flows/flow-files.ts';
import { changedFiles, findBase } from './base.ts';
import { coverTest } from './covered.ts';
import { globsOfCovers } from './globs.ts';
import type { History } from './history.ts';
import { fromRoot, WorkTree } from './work-tree.ts';

export interface Affected {
  flows: string[];
  /** Those of them that have never passed, so that any file may touch them. */
  unmeasured: string[];
  /** The files that no flow is known to cover. */
  uncovered: string[];
}

/** A folder, such as a submodule, stands for the files in it. */
function filesAt(tree: WorkTree, path: string): string[] {
  const file = join(tree.root, path);
  if (tree.paths.has(path) || !existsSync(file) || !statSync(file).isDirectory()) return [path];
  return tree.filesIn(path === '.' ? '' : posix.join(path, '/'));
}

/** The flows that these files touch. With no files, those that have changed since the base. */
export async function affectedFlows(
  root: string,
  history: History,
  { files, since }: { files?: string[]; since?: string },
): Promise<Affected> {
  const named = files?.map((file) => fromRoot(root, file)) ?? [];
  const asksGit = since !== undefined || named.length === 0;
  const tree = await WorkTree.read(root);
  const edited = asksGit ? await changedFiles(tree, await findBase(root, since)) : [];
  const changed = [...named, ...edited].flatMap((path) => filesAt(tree, path));
  const { flows, broken } = loadFlows(root);
  const result: Affected = { flows: broken.map(({ name }) => name), unmeasured: [], uncovered: [] };
  const uncovered = new Set(changed);
  for (const saved of flows) {
    const covered = history.covered(history.runs({ flow: saved.name, outcome: 'passed', limit: 1 })[0]?.covered);
    const ownFiles = lineOf(saved).map(({ name }) => shownPath(name));
    const globs = [...(covered?.globs ?? []), ...globsOfCovers(saved.flow.covers)];
    const covers = coverTest({ id: '', fileHashes: [], localHashes: [], ...covered, globs });
    const touching = changed.filter((path) => (path.startsWith('.reticle/') ? ownFiles.includes(path) : covers(path)));
    for (const path of touching) uncovered.delete(path);
    if (!covered && changed.length > 0) result.unmeasured.push(saved.name);
    if (touching.length > 0 || (!covered && changed.length > 0)) result.flows.push(saved.name);
  }
  return { ...result, uncovered: [...uncovered] };
}
