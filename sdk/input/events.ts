import { dispatchWithoutDefault, isWebKit } from './webkit.ts';

export interface Modifiers {
  altKey?: boolean;
  ctrlKey?: boolean;
  metaKey?: boolean;
  shiftKey?: boolean;
}

/** A key, and the modifiers that are down with it. */
export interface Chord {
  key: string;
  code: string;
  keyCode: number;
  modifiers: Modifiers;
}

/** Yields a task, or waits, and keeps the action's cause. */
export type Pace = (ms?: number) => Promise<void>;

interface Inits {
  Event: EventInit;
  PointerEvent: PointerEventInit;
  MouseEvent: MouseEventInit;
  DragEvent: DragEventInit;
  KeyboardEvent: KeyboardEventInit;
  InputEvent: InputEventInit;
  FocusEvent: FocusEventInit;
  ClipboardEvent: ClipboardEventInit;
}

/** Dispatches an event made in the target's own realm. False if a listener prevented its default. */
export function fire<Kind extends keyof Inits>(target: Element, kind: Kind, type: string, init?: Inits[Kind]): boolean {
  const view = target.ownerDocument.defaultView;
  // A pointer event in a frame that has been removed crashes Chromium's tab.
  if (!view) return false;
  const Made = view[kind] as new (type: string, init: UIEventInit) => Event;
  const event = new Made(type, { bubbles: true, cancelable: true, composed: true, view, ...init });
  return kind === 'KeyboardEvent' && isWebKit
    ? dispatchWithoutDefault(view, target, event)
    : target.dispatchEvent(event);
}

/** Lets the microtasks run in which frameworks render, as they do between a user's events. */
export async function flush(): Promise<void> {
  for (let turn = 0; turn < 4; turn++) await Promise.resolve();
}

export const fireChange = (el: Element): void =>
  void fire(el, 'Event', 'change', { cancelable: false, composed: false });

/** Reports a value that a user picked in one step. */
export function firePicked(el: Element): void {
  fire(el, 'Event', 'input', { cancelable: false });
  fireChange(el);
}
