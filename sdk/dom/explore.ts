import type { ExploreArgs, ExploreResult, ListedControl } from '../../schema/controls.ts';
import { isClickable } from './clickable.ts';
import { describe } from './describe.ts';
import { scopeRoots } from './find.ts';
import { onePass } from './pass.ts';
import { isControl } from './roles.ts';
import { selectAll } from './roots.ts';
import { countSilentChanges } from './silent-changes.ts';
import { isDisabled, isInert } from './states.ts';
import { surroundingsOf } from './surroundings.ts';
import { isVisible } from './visibility.ts';

/** The controls that a user could operate now, in tree order, up to `most`. */
export const explore = onePass((scope?: string, most: number = 500, attrs?: string[], around?: boolean) => {
  const controls: ListedControl[] = [];
  for (const el of scopeRoots(scope).flatMap((root) => selectAll(':not(option)', root, [root]))) {
    if (controls.length >= most) break;
    if ((isControl(el) || isClickable(el)) && isVisible(el) && !isDisabled(el) && !isInert(el))
      controls.push(around ? { ...describe(el, attrs), around: surroundingsOf(el) } : describe(el, attrs));
  }
  return controls;
});

export const listControls = onePass(({ scope, limit, attrs, around }: ExploreArgs): ExploreResult => ({
  controls: explore(scope, limit, attrs, around),
  route: location.pathname + (document.querySelector(':target') ? '' : location.hash),
  silentChanges: countSilentChanges(),
}));
