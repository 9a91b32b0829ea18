import { deepActiveElement, selectAll } from '../dom/roots.ts';
import { closest, contains, isEditable, isLive, lineage, realmOf } from '../dom/tree.ts';
import { Patches } from '../patch.ts';
import { elementAt, type Spot } from './aim.ts';
import { announceSelection, isTextField, moveCaretToEnd, selectionOf } from './editing.ts';
import { fire, flush, type Modifiers } from './events.ts';
import { isFocusable, moveFocus } from './focus.ts';
import { isGecko } from './gecko.ts';
import { withMinLengths } from './min-length.ts';

const MOUSE = { pointerId: 1, pointerType: 'mouse', isPrimary: true, width: 1, height: 1 };
const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2] } as const;
const UNSEEN = { bubbles: false, cancelable: false, composed: false };

/** The elements that the pointer is in, innermost first. */
let entered: WeakRef<Element>[] = [];
let last = { x: 0, y: 0 };

export function positionAt({ target, x, y }: Spot): MouseEventInit {
  const { screenX, screenY } = realmOf(target);
  return { clientX: x, clientY: y, screenX: screenX + x, screenY: screenY + y };
}

const firePointer = (target: Element, type: string, init: PointerEventInit) =>
  fire(target, 'PointerEvent', type, { ...MOUSE, pressure: init.buttons ? 0.5 : 0, ...init });

/** A disabled control gets pointer events, but no mouse buttons. */
const isDeaf = (el: Element) => closest(el, ':disabled:not(fieldset)') !== undefined;

export function movePointer(spot: Spot, held: MouseEventInit = {}): void {
  const init = { ...positionAt(spot), ...held };
  const before = entered.flatMap((ref) => ref.deref() ?? []).filter(isLive);
  const after = lineage(spot.target);
  const [from] = before;
  const to = spot.target;
  const send = (device: string, el: Element, type: string, more: MouseEventInit) =>
    device === 'pointer'
      ? firePointer(el, device + type, { ...init, button: -1, ...more })
      : fire(el, 'MouseEvent', device + type, { ...init, ...more });
  entered = after.map((el) => new WeakRef(el));
  for (const device of from === to ? [] : ['pointer', 'mouse']) {
    if (from) send(device, from, 'out', { relatedTarget: to });
    for (const el of before) if (!after.includes(el)) send(device, el, 'leave', { ...UNSEEN, relatedTarget: to });
    send(device, to, 'over', { relatedTarget: from });
    for (const el of after.toReversed())
      if (!before.includes(el)) send(device, el, 'enter', { ...UNSEEN, relatedTarget: from });
  }
  for (const device of ['pointer', 'mouse'])
    send(device, to, 'move', { movementX: spot.x - last.x, movementY: spot.y - last.y });
  last = { x: spot.x, y: spot.y };
}

function focusByPointer({ target }: Spot): void {
  const next = closest(target, (el) => isFocusable(el) || el === target.ownerDocument.body);
  const had = deepActiveElement();
  moveFocus(next && isFocusable(next) ? next : undefined);
  if (next && next !== had && isTextField(next)) moveCaretToEnd(next);
  if (!isEditable(target)) return;
  selectionOf(target)?.selectAllChildren(target);
  selectionOf(target)?.collapseToEnd();
  announceSelection(target);
}

export const openPopovers = (): HTMLElement[] =>
  (selectAll('[popover]') as HTMLElement[]).filter((el) => el.popover !== 'manual' && el.matches(':popover-open'));

/** One press of a mouse button, from down to up. */
export class Press {
  /** The browser grants no capture to a pointer that it does not know to be down, so capture is kept here. */
  readonly #patches = new Patches();
  #captor: Element | undefined;
  #announced: Element | undefined;
  #mouseEvents = true;
  readonly #pressed: Element[];
  readonly #button: number;
  readonly #held: MouseEventInit;

  constructor(
    private readonly start: Spot,
    button: keyof typeof BUTTONS = 'left',
    modifiers: Modifiers = {},
    private readonly clicks = 1,
  ) {
    this.#pressed = lineage(start.target);
    this.#button = BUTTONS[button][0];
    this.#held = { ...modifiers, buttons: BUTTONS[button][1] };
  }

  /** False if the page took the press for itself, so that no native drag can start. */
  async down(): Promise<boolean> {
    const { target } = this.start;
    const { prototype } = realmOf(target).Element;
    this.#patches.method(prototype, 'setPointerCapture', (call, [id], el) => {
      if (id === MOUSE.pointerId) this.#captor = el;
      else call();
    });
    this.#patches.method(prototype, 'hasPointerCapture', (call, [id], el) =>
      id === MOUSE.pointerId ? this.#captor === el : call(),
    );
    this.#patches.method(prototype, 'releasePointerCapture', (call, [id], el) => {
      if (id !== MOUSE.pointerId) call();
      else if (this.#captor === el) this.#captor = undefined;
    });
    const init = { ...positionAt(this.start), ...this.#held, button: this.#button };
    for (const popover of openPopovers())
      if (!contains(popover, target) && !closest(target, '[popovertarget],[commandfor]')) popover.hidePopover();
    this.#mouseEvents = firePointer(target, 'pointerdown', init);
    await flush();
    const allowed =
      this.#mouseEvents &&
      (isDeaf(target) || fire(this.#receiver(this.start), 'MouseEvent', 'mousedown', { ...init, detail: this.clicks }));
    await flush();
    if (allowed) focusByPointer({ ...this.start, target: this.#receiver(this.start) });
    await flush();
    if (this.#button === 2)
      firePointer(this.#receiver(this.start), 'contextmenu', { ...init, detail: isGecko ? 1 : 0 });
    return allowed;
  }

  move(spot: Spot): void {
    this.#announceCapture(spot, this.#held);
    movePointer({ ...spot, target: this.#captor ?? spot.target }, this.#held);
  }

  async up(spot = this.start): Promise<void> {
    this.#announceCapture(spot);
    const target = this.#captor ?? this.#receiver(spot);
    const init = { ...positionAt(spot), ...this.#held, buttons: 0, button: this.#button };
    firePointer(target, 'pointerup', init);
    if (isGecko) this.#end(spot);
    await flush();
    if (this.#mouseEvents && !isDeaf(target)) fire(target, 'MouseEvent', 'mouseup', { ...init, detail: this.clicks });
    this.#end(spot);
    await flush();
    const pressed = this.#pressed.find((el) => el.isConnected && contains(el, target));
    if (!pressed || isDeaf(pressed)) return;
    withMinLengths(() =>
      firePointer(pressed, this.#button === 0 ? 'click' : 'auxclick', { ...init, detail: this.clicks }),
    );
    await flush();
    if (this.clicks === 2 && this.#button === 0)
      fire(this.#receiver(spot), 'MouseEvent', 'dblclick', { ...init, detail: 2 });
  }

  /** A native drag takes the pointer away from the page. */
  cancel(): void {
    firePointer(this.#captor ?? this.start.target, 'pointercancel', { cancelable: false });
    this.#end(this.start);
  }

  #end(spot: Spot): void {
    this.#captor = undefined;
    this.#announceCapture(spot);
    this.#patches.stop();
  }

  /** The element under the pointer, which the page may have replaced since the last event. */
  #receiver({ target, x, y }: Spot): Element {
    return target.isConnected ? target : (elementAt(target.ownerDocument, x, y) ?? target);
  }

  #announceCapture(spot: Spot, held: MouseEventInit = {}): void {
    if (this.#announced === this.#captor) return;
    const init = { ...positionAt(spot), cancelable: false };
    if (this.#announced) firePointer(this.#announced, 'lostpointercapture', init);
    this.#announced = this.#captor;
    if (this.#captor) firePointer(this.#captor, 'gotpointercapture', { ...init, ...held });
  }
}
