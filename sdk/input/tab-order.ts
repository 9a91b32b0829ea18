import { onePass } from '../dom/pass.ts';
import { frameDocument, shadowOf } from '../dom/roots.ts';
import { isInert } from '../dom/states.ts';
import { childrenOf, closest, is, isElement, isOwn, rootOf, styleOf } from '../dom/tree.ts';
import { isRendered } from '../dom/visibility.ts';
import { isFocusable } from './focus.ts';

export const radioGroup = (radio: HTMLInputElement): HTMLInputElement[] =>
  [...rootOf(radio).querySelectorAll<HTMLInputElement>('input[type=radio]')].filter(
    (other) => other === radio || (radio.name !== '' && other.name === radio.name && other.form === radio.form),
  );

const tabIndexOf = (el: Element) => (el.hasAttribute('tabindex') ? (el as HTMLElement).tabIndex : 0);

function isTabStop(el: Element, from: Element): boolean {
  if (!isFocusable(el) || tabIndexOf(el) < 0 || shadowOf(el)?.delegatesFocus || frameDocument(el)) return false;
  if (!isRendered(el) || styleOf(el).visibility !== 'visible' || isInert(el) || isOwn(el)) return false;
  if (!is(el, 'input') || el.type !== 'radio') return true;
  const group = radioGroup(el);
  return !group.some((radio) => radio === from) && (el.checked || !group.some((radio) => radio.checked));
}

/** Where Tab goes from `from`. Past the last stop, focus leaves the page, unless a modal dialog keeps it. */
export const nextTabStop = onePass((from: Element, backwards: boolean): Element | undefined => {
  const order: Element[] = [];
  const collect = (el: Element) => {
    if (el === from || isFocusable(el)) order.push(el);
    for (const child of childrenOf(el)) if (isElement(child)) collect(child);
  };
  collect(document.documentElement);
  const rank = (el: Element) => (tabIndexOf(el) > 0 ? tabIndexOf(el) : 2 ** 16);
  order.sort((a, b) => rank(a) - rank(b));
  if (backwards) order.reverse();
  const ahead = is(from, 'body') ? order : order.slice(order.indexOf(from) + 1);
  return [...ahead, ...(closest(from, 'dialog:modal') ? order : [])].find((el) => isTabStop(el, from));
});
