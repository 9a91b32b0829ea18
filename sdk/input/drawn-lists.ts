import { find } from '../dom/find.ts';
import { onePass } from '../dom/pass.ts';
import { contains, is, rootOf } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { aimInView } from './aim.ts';
import { matchOption, requireOption } from './choosing.ts';
import { click } from './clicking.ts';
import type { Pace } from './events.ts';

const OPENING_CHECKS = 30;
const CHECK_MS = 25;

const openOptions = onePass((widget: Element): Element[] => {
  const popup =
    widget.role === 'listbox' ? widget : rootOf(widget).getElementById(widget.getAttribute('aria-controls') ?? '');
  return ['option', 'menuitemradio', 'menuitem']
    .flatMap((role) => find({ role }))
    .filter((option) => !is(option, 'option') && (!popup || contains(popup, option)) && isVisible(option));
});

/** Opens a list that the page draws itself, and clicks each option. */
export async function chooseDrawn(widget: Element, values: string[], pace: Pace): Promise<void> {
  for (const value of values) {
    if (widget.role !== 'listbox' && widget.ariaExpanded !== 'true') await click(widget, {}, pace);
    const ready = onePass(() => matchOption(openOptions(widget), value));
    await pace(CHECK_MS);
    for (let check = 0; check < OPENING_CHECKS && !ready(); check++) await pace(CHECK_MS);
    const option = onePass(requireOption)(openOptions(widget), value);
    aimInView(option);
    await click(option, {}, pace);
    await pace();
  }
}
