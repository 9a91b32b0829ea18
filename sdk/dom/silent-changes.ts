// State that a user sees and no mutation reports.
import { safely } from '../native.ts';
import { selectAll } from './roots.ts';

const PROPERTIES = ['value', 'checked', 'indeterminate', 'selected', 'paused', 'muted', 'playbackRate'];

let last = '';
let changes = 0;

/** How many calls have found that state changed. Only the count leaves the page, because a value may be secret. */
export function countSilentChanges(): number {
  const now = JSON.stringify([
    selectAll('input,textarea,option,audio,video').map((el) =>
      PROPERTIES.map((name): unknown => Reflect.get(el, name)),
    ),
    selectAll('[popover]').map((el) => safely(() => el.matches(':popover-open'))),
  ]);
  if (now !== last) changes++;
  last = now;
  return changes;
}
