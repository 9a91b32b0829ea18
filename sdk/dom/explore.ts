import type { ElementInfo } from '../../schema/elements.ts';
import { isClickable } from './clickable.ts';
import { describe } from './describe.ts';
import { scopeRoots } from './find.ts';
import { onePass } from './pass.ts';
import { isControl } from './roles.ts';
import { selectAll } from './roots.ts';
import { isDisabled, isInert } from './states.ts';
import { isVisible } from './visibility.ts';

/** The controls that a user could operate now, in tree order, up to `most`. */
export const explore = onePass((scope?: string, most: number = 500, attrs?: string[]): ElementInfo[] => {
  const controls: ElementInfo[] = [];
  for (const el of scopeRoots(scope).flatMap((root) => selectAll(':not(option)', root, [root]))) {
    if (controls.length >= most) break;
    if ((isControl(el) || isClickable(el)) && isVisible(el) && !isDisabled(el) && !isInert(el))
      controls.push(describe(el, attrs));
  }
  return controls;
});
