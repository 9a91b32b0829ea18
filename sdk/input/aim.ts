// Where a pointer has to be to land on an element.
import { labelsOf } from '../dom/names.ts';
import { isControl } from '../dom/roles.ts';
import { frameDocument, shadowOf, type Root } from '../dom/roots.ts';
import { closest, contains, frameOf, isOwn, isToggle, parentOf, realmOf, rootOf, styleOf } from '../dom/tree.ts';

/** A point in the viewport of `target`'s document, and the element that gets the events there. */
export interface Spot {
  target: Element;
  x: number;
  y: number;
}

export interface Aim extends Spot {
  /** Set when no point of the element can be hit: `cover` is what lies over it, if it is in view. */
  missed?: true;
  cover?: Element;
}

const FRACTIONS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.05, 0.05],
  [0.95, 0.95],
] as const;

/** The topmost of the page's own elements at a point, inside shadow roots too. */
export function elementAt(root: Root, x: number, y: number): Element | undefined {
  let hit = root.elementFromPoint(x, y) ?? undefined;
  if (hit && isOwn(hit)) hit = root.elementsFromPoint(x, y).find((el) => !isOwn(el));
  const shadow = hit && shadowOf(hit);
  if (!shadow || shadow === root) return hit;
  const inner = elementAt(shadow, x, y);
  // Slotted text is reported as its host, though the element around the slot is what was hit.
  return inner === hit ? (shadow.elementsFromPoint(x, y).find((el) => rootOf(el) === shadow) ?? hit) : (inner ?? hit);
}

/** What lies over the frames around `el` at a point of its document; null when the point is out of view. */
function coverOfFrames(el: Element, x: number, y: number): Element | null | undefined {
  const frame = frameOf(el);
  if (!frame) return undefined;
  const { left, top } = frame.getBoundingClientRect();
  const [outerX, outerY] = [x + left + frame.clientLeft, y + top + frame.clientTop];
  const hit = elementAt(frame.ownerDocument, outerX, outerY);
  return hit && frameDocument(hit) === el.ownerDocument ? coverOfFrames(frame, outerX, outerY) : (hit ?? null);
}

function* pointsOn(el: Element): Generator<[number, number]> {
  const { innerWidth, innerHeight } = realmOf(el);
  const boxes = [...el.getClientRects()].filter(({ width, height }) => width > 0 && height > 0);
  if (boxes.length === 0) {
    const content = el.ownerDocument.createRange();
    content.selectNodeContents(el);
    boxes.push(...content.getClientRects());
  }
  for (const box of boxes.slice(0, 3)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width > 0 && height > 0)
      for (const [across, down] of FRACTIONS) yield [left + width * across, top + height * down];
  }
}

/** Whether `hit` is only the look of a native control: its label, or a sibling of about its size. */
function isStylingOf(el: Element, hit: Element): boolean {
  if (labelsOf(el).some((label) => contains(label, hit))) return true;
  const parent = parentOf(el);
  if (!isToggle(el) || !parent || !contains(parent, hit) || isControl(hit) || hit.closest('label')?.control)
    return false;
  const { width, height } = hit.getBoundingClientRect();
  return hit === parent ? styleOf(el).pointerEvents !== 'none' : width <= 100 && height <= 64;
}

/** The element that a click on `hit` works `el` through, if it does. */
function receiver(el: Element, hit: Element): Element | undefined {
  if (contains(el, hit)) return hit;
  if (isStylingOf(el, hit)) return labelsOf(el).find((label) => contains(label, hit)) ?? el;
  // The icon or words of a control often leave the pointer to the control.
  const control = isControl(el) ? undefined : closest(el, isControl);
  return control && contains(control, hit) ? hit : undefined;
}

function* surfacesOf(el: Element): Generator<Element> {
  yield el;
  if (isToggle(el)) yield* labelsOf(el);
}

export function aim(el: Element): Aim {
  let cover: Element | undefined;
  for (const surface of surfacesOf(el))
    for (const [x, y] of pointsOn(surface)) {
      const hit = elementAt(el.ownerDocument, x, y);
      const target = hit && receiver(el, hit);
      const outer = target && coverOfFrames(el, x, y);
      if (target && outer === undefined) return { target, x, y };
      cover ??= target ? (outer ?? undefined) : hit;
    }
  const { x, y, width, height } = el.getBoundingClientRect();
  return { target: el, x: x + width / 2, y: y + height / 2, missed: true, cover };
}

/** Aims at `el`, scrolling only if it must. One of the three alignments gets clear of a sticky bar. */
export function aimInView(el: Element): Aim {
  let found = aim(el);
  for (const block of ['center', 'end', 'start'] as const) {
    if (!found.missed) break;
    const surface = el.getClientRects().length > 0 ? el : (labelsOf(el)[0] ?? el.firstElementChild ?? el);
    surface.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    found = aim(el);
  }
  return found;
}
