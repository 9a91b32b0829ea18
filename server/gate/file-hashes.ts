// A suite looks at the same files before and after each flow, so a file that has not changed is not read again.
import { readFileSync, statSync, type Stats } from 'node:fs';
import { contentHash } from '../../adapters/content-hash.ts';

/** Some file systems keep times in steps this coarse, so a younger file could change again and keep its stamp. */
const CLOCK_STEP_MS = 2000;

const known = new Map<string, { stamp: string; hash: string }>();

/** Nothing, where a path leads to no file: git also lists deleted files, and links that dangle or loop. */
export function statOfFile(file: string): Stats | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? stats : undefined;
  } catch (error) {
    if (['ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

export function hashOfFile(file: string): string | undefined {
  const stats = statOfFile(file);
  if (!stats) return undefined;
  const stamp = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
  const last = known.get(file);
  if (last?.stamp === stamp) return last.hash;
  const isAtRest = Date.now() - stats.ctimeMs > CLOCK_STEP_MS;
  const hash = contentHash(readFileSync(file));
  if (isAtRest) known.set(file, { stamp, hash });
  return hash;
}
