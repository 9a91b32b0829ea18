import { diffArrays } from 'diff';
import { without } from './lists.ts';

const DIFF_LIMIT_MS = 500;

export interface LineChanges {
  added: string[];
  removed: string[];
  /** The lines differ too much to be aligned in time, so some that only moved may be missing. */
  isRough?: true;
}

function roughChanges(before: string[], after: string[]): LineChanges {
  const [added, removed] = [without(after, before), without(before, after)];
  if (added.length + removed.length > 0) return { added, removed, isRough: true };
  const displaced = (these: string[], those: string[]) => these.filter((line, index) => line !== those[index]);
  return { added: displaced(after, before), removed: displaced(before, after), isRough: true };
}

/** A line that has moved is both removed and added. */
export function lineChanges(before: string[], after: string[], limitMs = DIFF_LIMIT_MS): LineChanges {
  const runs = diffArrays(before, after, { timeout: limitMs });
  if (!runs) return roughChanges(before, after);
  const linesThatWere = (how: 'added' | 'removed') => runs.flatMap((run) => (run[how] ? run.value : []));
  return { added: linesThatWere('added'), removed: linesThatWere('removed') };
}
