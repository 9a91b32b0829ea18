// The files that a run has covered, held against today's.
import { contentHash } from '../../adapters/content-hash.ts';
import type { Covered } from '../../schema/flows.ts';
import { matcherOf } from './globs.ts';
import { rivalStemsOf, stemOf } from './rivals.ts';
import type { WorkTree } from './work-tree.ts';

const digest = (value: unknown) => contentHash(JSON.stringify(value)).slice(0, 16);

export function toCovered(hashes: Map<string, string>, globs: string[], tree: WorkTree): Covered {
  const entries = [...hashes].sort(([a], [b]) => (a < b ? -1 : 1));
  const fileHashes = entries.filter(([path]) => tree.paths.has(path));
  const localHashes = entries.filter(([path]) => !tree.paths.has(path));
  const paths = fileHashes.map(([path]) => path);
  const executables = paths.filter((path) => tree.isExecutable(path));
  const shape = digest([paths, globs, executables]);
  return {
    id: [shape, digest(fileHashes), digest(localHashes)].join('.'),
    fileHashes,
    localHashes,
    globs,
    executables,
  };
}

export const pathsOf = ({ fileHashes, localHashes }: Covered): string[] =>
  [...fileHashes, ...localHashes].map(([path]) => path);

export function coverTest(covered: Covered): (path: string) => boolean {
  const [paths, isMatch] = [new Set(pathsOf(covered)), matcherOf(covered.globs)];
  const rivalStems = new Set<string | undefined>([...paths].flatMap(rivalStemsOf));
  return (path) => paths.has(path) || isMatch(path) || rivalStems.has(stemOf(path));
}

function modeChangeTest({ executables }: Covered, isExecutable: (path: string) => boolean): (path: string) => boolean {
  const before = new Set(executables);
  return (path) => executables !== undefined && before.has(path) !== isExecutable(path);
}

/** The covered files that have been edited, deleted or added since, or have gained or lost the executable bit. */
export function changesSince(covered: Covered, tree: WorkTree): string[] {
  const known = new Set(pathsOf(covered));
  const hasNewMode = modeChangeTest(covered, (path) => tree.isExecutable(path));
  return [
    ...covered.fileHashes
      .filter(([path, hash]) => tree.hashOf(path) !== hash || hasNewMode(path))
      .map(([path]) => path),
    ...covered.localHashes.filter(([path, hash]) => (tree.hashOf(path) ?? hash) !== hash).map(([path]) => path),
    ...new Set([...tree.matching(covered.globs).filter((path) => !known.has(path)), ...tree.rivalsOf([...known])]),
  ];
}

/** The files that differ between two runs. */
export function changesBetween(before: Covered, after: Covered): string[] {
  const old = new Map([...before.fileHashes, ...before.localHashes]);
  const isWatched = matcherOf(before.globs);
  const hasNewMode = modeChangeTest(before, (path) => after.executables?.includes(path) ?? false);
  // A run that stops early loads fewer modules, so a file that only one of them has is no sign of an edit.
  return [...after.fileHashes, ...after.localHashes]
    .filter(([path, hash]) => (old.has(path) ? old.get(path) !== hash || hasNewMode(path) : isWatched(path)))
    .map(([path]) => path);
}

/** Tells whether a set still matches. A long history is ruled out by its ids, with one set read for each list of paths. */
export function currencyTest(tree: WorkTree, read: (id: string) => Covered | undefined): (id: string) => boolean {
  const todays = new Map<string, string | undefined>();
  const answers = new Map<string, boolean>();
  function isCurrent(id: string): boolean {
    const [shape = '', content] = id.split('.');
    if (!todays.has(shape)) {
      const sample = read(id);
      if (!sample) return false;
      todays.set(shape, digest(sample.fileHashes.map(([path]) => [path, tree.hashOf(path)])));
    }
    const covered = todays.get(shape) === content ? read(id) : undefined;
    return covered !== undefined && changesSince(covered, tree).length === 0;
  }
  return (id) => {
    const answer = answers.get(id) ?? isCurrent(id);
    answers.set(id, answer);
    return answer;
  };
}
