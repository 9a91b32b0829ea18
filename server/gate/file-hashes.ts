// A suite looks at the same files before and after each flow, so a file that has not changed is not read again.
import { constants, lstatSync, readFileSync, readlinkSync, statSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { contentHash } from '../../adapters/content-hash.ts';

/** Some file systems keep times in steps this coarse, so a younger file could change again and keep its stamp. */
const CLOCK_STEP_MS = 2000;

const known = new Map<string, { stamp: string; hash: string }>();

function tryStat(stat: typeof statSync, file: string): Stats | undefined {
  try {
    return stat(file, { throwIfNoEntry: false });
  } catch (error) {
    if (['ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** Of the file that a path leads to, or else of the link that it is. Nothing, for any other: git also lists deleted files. */
export function statOfFile(file: string): Stats | undefined {
  const target = tryStat(statSync, file);
  if (target?.isFile()) return target;
  const own = tryStat(lstatSync, file);
  return own?.isSymbolicLink() ? own : undefined;
}

export function hasExecutableBit(file: string): boolean {
  const stats = tryStat(lstatSync, file);
  return stats !== undefined && stats.isFile() && (stats.mode & constants.S_IXUSR) !== 0;
}

export function hashOfFile(file: string): string | undefined {
  const stats = statOfFile(file);
  if (!stats) return undefined;
  // A checkout without links holds this same text as a file.
  if (stats.isSymbolicLink()) return contentHash(readlinkSync(file).replaceAll(sep, '/'));
  const stamp = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
  const last = known.get(file);
  if (last?.stamp === stamp) return last.hash;
  const isAtRest = Date.now() - stats.ctimeMs > CLOCK_STEP_MS;
  const hash = contentHash(readFileSync(file));
  if (isAtRest) known.set(file, { stamp, hash });
  return hash;
}
