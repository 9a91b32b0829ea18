import { deepActiveElement } from '../dom/roots.ts';
import { isEditingHost } from '../dom/roles.ts';
import { is, realmOf } from '../dom/tree.ts';
import { commit } from './changes.ts';
import { fire } from './events.ts';

const FOCUSABLE = 'a[href],area[href],button,input,select,textarea,summary,audio[controls],video[controls],[tabindex]';

export const isFocusable = (el: Element): boolean =>
  (el.matches(FOCUSABLE) || isEditingHost(el)) && !el.matches(':disabled');

/** Moves focus to `next`, or takes it away. A window in the background fires no focus events, so they are made up. */
export function moveFocus(next: Element | undefined): void {
  const previous = deepActiveElement();
  if (next === previous) return;
  if (previous) commit(previous);
  let heard = false;
  const listening = new AbortController();
  // The page can stop an event on its way to the element, and within one shadow root it never passes the window.
  for (const listener of [previous, next].flatMap((el) => (el ? [el, realmOf(el)] : [])))
    for (const type of ['focus', 'blur'])
      listener.addEventListener(type, () => (heard = true), { capture: true, signal: listening.signal });
  if (next) (next as HTMLElement).focus({ preventScroll: true });
  else (previous as HTMLElement | null)?.blur();
  listening.abort();
  const now = deepActiveElement();
  if (heard || now === previous) return;
  const tell = (el: Element | null, types: [string, string], other: Element | null) => {
    if (!el || is(el, 'body')) return;
    const relatedTarget = is(other, 'body') ? null : other;
    for (const type of types)
      fire(el, 'FocusEvent', type, { bubbles: type === types[1], cancelable: false, relatedTarget });
  };
  tell(previous, ['blur', 'focusout'], now);
  tell(now, ['focus', 'focusin'], previous);
}
