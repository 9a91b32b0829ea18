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

function followed(file: string, own: Stats | undefined): Stats | undefined {
  if (!own?.isSymbolicLink()) return own?.isFile() ? own : undefined;
  const target = tryStat(statSync, file);
  return target?.isFile() ? target : own;
}

/** Of the file that a path leads to, or else of the link that it is. Nothing, for any other: git also lists deleted files. */
export const statOfFile = (file: string): Stats | undefined => followed(file, tryStat(lstatSync, file));

function hashOfFile(file: string, stats: Stats): string {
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

export interface FileState {
  hash: string;
  isExecutable: boolean;
}

export function stateOfFile(file: string): FileState | undefined {
  const own = tryStat(lstatSync, file);
  const stats = followed(file, own);
  if (!own || !stats) return undefined;
  return { hash: hashOfFile(file, stats), isExecutable: own.isFile() && (own.mode & constants.S_IXUSR) !== 0 };
}
