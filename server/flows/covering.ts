// Which files a run depended on, and what they held.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Covered, Flow } from '../../schema/flows.ts';
import { UserError } from '../../schema/user-error.ts';
import { changesSince, toCovered } from '../gate/covered.ts';
import { statOfFile } from '../gate/file-hashes.ts';
import { escapeGlob, EVERYTHING, globsOfCovers, isExclusion } from '../gate/globs.ts';
import { fromRoot, WorkTree } from '../gate/work-tree.ts';
import { runsInBrowser } from './flow-files.ts';
import { askDevServer, servedFiles } from './served.ts';

/** `import.meta.glob` takes in a new file with no edit to the module that calls it. */
function importedGlobs(root: string, path: string): string[] {
  if (!/\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(path)) return [];
  const calls = readFileSync(join(root, path), 'utf8').matchAll(
    /import\.meta\.glob\b[^(]{0,200}\(\s*(\[[^\]]*\]|(["'`]).*?\2)/g,
  );
  const patterns = [...calls].flatMap(([, list = '']) =>
    [...list.matchAll(/(["'`])(.*?)\1/g)].map(([, , glob]) => glob),
  );
  return patterns.flatMap((glob) => {
    if (!glob || glob.startsWith('!')) return [];
    // Only Vite knows the folder that an alias, or a leading slash, stands for.
    return glob.startsWith('.') ? posix.join(escapeGlob(posix.dirname(path)), glob) : glob.replace(/^[^/]*/, '**');
  });
}

/** A link to a folder has a hash too, but that says nothing of the files behind it. */
const isFile = ({ root }: WorkTree, path: string) => statOfFile(join(root, path))?.isFile() ?? false;

/** A glob that matches nothing, after a typo or a rename, would leave the files that it was meant for unwatched. */
export function checkCovers(tree: WorkTree, covers: string[]): void {
  const exclusions = covers.filter(isExclusion);
  const isEmpty = (glob: string) =>
    !tree.matching(globsOfCovers([glob, ...exclusions])).some((path) => isFile(tree, path));
  // Exclusions alone leave nothing.
  const empty =
    exclusions.length === covers.length ? covers : covers.filter((glob) => !isExclusion(glob) && isEmpty(glob));
  if (empty.length > 0)
    throw new UserError("Each of covers must match a file that git does not ignore, from the project's root.", {
      empty,
    });
}

const uploadsOf = (root: string, { steps }: Flow): string[] =>
  steps.flatMap((step) => ('action' in step && step.args?.path ? escapeGlob(fromRoot(root, step.args.path)) : []));

export interface Coverage {
  covered: Covered;
  /** Files that changed while it ran, or that the dev server has not read again since they did. */
  unsteady: string[];
}

/**
 * Looks at the files before a run. The function that it returns looks again afterwards.
 * `inherited` is what the run that made its cookies and storage has covered.
 */
export async function watchFiles(root: string, flow: Flow, inherited?: Covered) {
  const before = await WorkTree.read(root);
  const startedAt = Date.now();
  const { covers = [] } = flow;
  checkCovers(before, covers);
  const declared = [
    ...before.buildGlobs,
    ...globsOfCovers(covers),
    ...uploadsOf(root, flow),
    ...(inherited?.globs ?? []),
  ];
  // A page's modules are hashed by the plugin. Should it turn out to be a bundle, the times of change stand in.
  const hashedBefore = new Set(before.matching(runsInBrowser(flow) ? declared : [EVERYTHING]));
  const executableBefore = new Set([...hashedBefore].filter((path) => before.isExecutable(path)));

  return async (requested: Set<string> | undefined): Promise<Coverage> => {
    const [after, served] = await Promise.all([WorkTree.read(root), requested && askDevServer(requested)]);
    const files = served && servedFiles(served, after);
    const present = [...(files?.keys() ?? [])].filter((path) => isFile(after, path));
    // Under another root, as in a container, the server's paths need not be all of ours.
    const globs =
      files && served.report.root === root
        ? [...declared, ...present.flatMap((path) => importedGlobs(root, path))]
        : [EVERYTHING];
    const hashes = new Map([
      ...(inherited?.fileHashes ?? []),
      ...(inherited?.localHashes ?? []),
      ...after.matching(globs).map((path) => [path, after.hashOf(path) ?? ''] as const),
      ...(files ?? []),
    ]);
    for (const path of after.rivalsOf([...hashes.keys()])) hashes.set(path, after.hashOf(path) ?? '');

    function isUnsteady([path, hash]: [string, string]): boolean {
      if (after.hashOf(path) !== hash) return true;
      if (hashedBefore.has(path))
        return before.hashOf(path) !== hash || executableBefore.has(path) !== after.isExecutable(path);
      return (statOfFile(join(root, path))?.ctimeMs ?? Infinity) > startedAt + 1;
    }
    const unsteady = new Set([
      ...[...hashes].filter(isUnsteady).map(([path]) => path),
      ...[...hashedBefore].filter((path) => !hashes.has(path)),
      ...(inherited ? changesSince(inherited, after) : []),
    ]);
    return { covered: toCovered(hashes, [...new Set(globs)].sort(), after), unsteady: [...unsteady] };
  };
}
