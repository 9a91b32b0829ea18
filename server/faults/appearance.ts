// Whether a page looks, after a failed write, as it does after one that worked.
import { without } from '../lists.ts';
import { FAULT_TEXT } from './writes.ts';

/** What a step did to the page's outline. */
export interface Change {
  added: string[];
  removed: string[];
}

const COMPLAINT = new RegExp(
  `^(alert|alertdialog)\\b.*\\w|\\[.*invalid.*]|${FAULT_TEXT}|\\b(errors?|fail\\w*|wrong|problem|unable|unsaved|could ?n[o'’]t|can ?not|can['’]t|not (saved|sent)|try again|retry)\\b`,
  'i',
);

export function changeOf(before: string[], after: string[]): Change {
  return { added: without(after, before), removed: without(before, after) };
}

/** Ids, times and counts differ from one run to the next. */
const steady = (lines: string[]) => lines.map((line) => line.replace(/\b[\da-f-]{16,}\b|\d+/gi, '#'));

export function compareChanges(worked: Change, failed: Change): { complains: boolean; isAlike: boolean } {
  const extra = without(steady(failed.added), steady(worked.added));
  const missing = without(steady(worked.added), steady(failed.added));
  // Earlier runs may have left more rows for a step to clear.
  const wentMissing = new Set(steady(failed.removed));
  return {
    complains: extra.some((line) => COMPLAINT.test(line)),
    isAlike: extra.length + missing.length === 0 && steady(worked.removed).every((line) => wentMissing.has(line)),
  };
}
