import { is, parentOf, styleOf } from './tree.ts';

/** Whether an element with no control's role still invites a click. */
export function isClickable(el: Element): boolean {
  if (is(el, 'label') || is(el, 'body')) return false;
  const parent = parentOf(el);
  const points = styleOf(el).cursor === 'pointer' && !(parent && styleOf(parent).cursor === 'pointer');
  return points || el.matches('[onclick],[draggable=true]');
}
