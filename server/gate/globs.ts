// The globs of a covered set. Each line of one after its first is a glob of files that it leaves out.
import picomatch from 'picomatch';

/** Every file of the repository, also those above the project. */
export const EVERYTHING = '**';

export const escapeGlob = (path: string): string => path.replace(/[\\*?[\]{}()!+@|]/g, '\\$&');

/** `!(a|b)` is a pattern of its own. */
export const isExclusion = (glob: string): boolean => /^!(?!\()/.test(glob);

/** An exclusion is bound to its own flow's globs, so that it takes nothing from what else the run covers. */
export function globsOfCovers(covers: string[] = []): string[] {
  const excluded = covers.filter(isExclusion).map((glob) => glob.slice(1));
  return covers.filter((glob) => !isExclusion(glob)).map((glob) => [glob, ...excluded].join('\n'));
}

function anyOf(globs: string[]): (path: string) => boolean {
  if (globs.includes(EVERYTHING)) return () => true;
  // A folder's name stands for all that is in it.
  const plain = globs.map((glob) => glob.replace(/^\.\/|\/$/g, '')).filter(Boolean);
  return picomatch([...plain, ...plain.map((glob) => `${glob}/**`)], { dot: true });
}

export function matcherOf(globs: string[]): (path: string) => boolean {
  const isMatch = anyOf(globs.filter((glob) => !glob.includes('\n')));
  const narrowed = globs
    .filter((glob) => glob.includes('\n'))
    .map((glob) => glob.split('\n'))
    .map((lines) => ({ takes: anyOf(lines.slice(0, 1)), leaves: anyOf(lines.slice(1)) }));
  return (path) => isMatch(path) || narrowed.some(({ takes, leaves }) => takes(path) && !leaves(path));
}
