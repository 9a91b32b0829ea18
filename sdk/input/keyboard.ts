import { deepActiveElement } from '../dom/roots.ts';
import { contains, is } from '../dom/tree.ts';
import { fire, flush, type Chord, type Modifiers } from './events.ts';
import { isFocusable, moveFocus } from './focus.ts';
import { keysHeld, MODIFIER_KEYS, modifierChord, parseModifiers } from './modifiers.ts';

/** Gives `el` the keyboard, unless something inside it has it already. True if focus moved. */
export async function takeKeyboard(el: Element): Promise<boolean> {
  const active = deepActiveElement();
  if (active === el || (contains(el, active) && !is(active, 'body')) || is(el, 'body') || is(el, 'html')) return false;
  moveFocus(isFocusable(el) ? el : undefined);
  await flush();
  return true;
}

/** Where keys go: to the focused element, or to `el` while nothing has focus. */
export function keyTarget(el: Element): Element {
  const active = deepActiveElement();
  return !active || (is(active, 'body') && el.isConnected) ? el : active;
}

export function fireKey(el: Element, type: string, { key, code, keyCode, modifiers }: Chord): boolean {
  const charCode = type === 'keypress' ? (key === 'Enter' ? 13 : (key.codePointAt(0) ?? 0)) : 0;
  const number = charCode || keyCode;
  return fire(el, 'KeyboardEvent', type, {
    key,
    code,
    charCode,
    keyCode: number,
    which: number,
    location: key in MODIFIER_KEYS ? 1 : 0,
    ...modifiers,
  });
}

/** Runs `gesture` with the modifier keys down. */
export async function holding(el: Element, modifiers: Modifiers, gesture: () => Promise<void>): Promise<void> {
  const keys = keysHeld(modifiers);
  const heldUpTo = (count: number) => parseModifiers(keys.slice(0, count));
  for (const [index, key] of keys.entries()) fireKey(keyTarget(el), 'keydown', modifierChord(key, heldUpTo(index + 1)));
  if (keys.length > 0) await flush();
  await gesture();
  for (const [index, key] of [...keys.entries()].reverse())
    fireKey(keyTarget(el), 'keyup', modifierChord(key, heldUpTo(index)));
}
