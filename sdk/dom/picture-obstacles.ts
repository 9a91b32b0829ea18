// What keeps a part of the page out of a picture.
import { selectAll } from './roots.ts';
import { modalsIn } from './states.ts';
import { closest, contains, frameOf, isOwn, lineage, parentOf, realmOf, rootOf, styleOf } from './tree.ts';

type Point = { x: number; y: number };

const GRID = Array.from({ length: 9 }, (_, index) => index / 8);
const SCROLLS = /auto|scroll/;

/** The overflow of the root, or else of the body, belongs to the viewport. */
function isViewport(el: Element): boolean {
  const { documentElement: html, body } = el.ownerDocument;
  return el === html || (el === body && styleOf(html).overflow === 'visible');
}

/** Whether a span does not fit. A box that cannot scroll crops by design, so that counts only if most is gone. */
function isCut(start: number, size: number, from: number, room: number, overflow: string): boolean {
  const lost = size - (Math.min(start + size, from + room) - Math.max(start, from));
  return overflow !== 'visible' && lost > (SCROLLS.test(overflow) ? 1.5 : size / 2);
}

/** The scroller, frame or fixed box that cuts some of `el` off. */
export function clipperOf(el: Element, box: DOMRect = el.getBoundingClientRect()): Element | undefined {
  const { x, y, width, height } = box;
  let placed = el;
  for (const at of lineage(parentOf(el)).filter((outer) => outer.ownerDocument === el.ownerDocument)) {
    const { position } = styleOf(placed);
    const style = styleOf(at);
    if (position !== 'static' && placed.matches('dialog:modal,[popover]')) break;
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (escapes && style.transform === 'none') continue;
    placed = at;
    if (isViewport(at) || /^(inline|contents)$/.test(style.display)) continue;
    const outer = at.getBoundingClientRect();
    if (isCut(x, width, outer.x, outer.width, style.overflowX)) return at;
    if (isCut(y, height, outer.y, outer.height, style.overflowY)) return at;
  }
  const frame = frameOf(el);
  const { innerWidth, innerHeight } = realmOf(el);
  const overflows = isCut(x, width, 0, innerWidth, 'auto') || isCut(y, height, 0, innerHeight, 'auto');
  if (!frame) return overflows && styleOf(placed).position === 'fixed' ? placed : undefined;
  if (overflows) return frame;
  const corner = outsideFrame(frame, box);
  return clipperOf(frame, new DOMRect(corner.x, corner.y, width, height));
}

/** Turns a point of a frame's document into one of the document around it. */
export function outsideFrame(frame: Element, { x, y }: Point): Point {
  const { left, top } = frame.getBoundingClientRect();
  return { x: x + left + frame.clientLeft, y: y + top + frame.clientTop };
}

function paints(el: Element): boolean {
  const { backgroundColor, backgroundImage, backdropFilter } = styleOf(el);
  const hasBackground = !/^rgba\(.*, 0\)$|\/ 0\)$/.test(backgroundColor) || backgroundImage !== 'none';
  const isDrawn = hasBackground || (backdropFilter || 'none') !== 'none' || el.matches('img,svg,canvas,video,iframe');
  return isDrawn && !closest(el, (at) => styleOf(at).opacity === '0');
}

/** What is drawn over `el` at a point of its document. */
function layersOver(el: Element, point: Point): Element[] {
  const stack = rootOf(el).elementsFromPoint(point.x, point.y);
  // A point that misses the element, as at a round corner, says nothing of what is above it.
  const depth = Math.max(
    stack.findIndex((layer) => contains(el, layer)),
    0,
  );
  const over = stack.slice(0, depth).filter((layer) => !contains(layer, el) && !isOwn(layer) && paints(layer));
  const frame = frameOf(el);
  return frame ? [...over, ...layersOver(frame, outsideFrame(frame, point))] : over;
}

/** What hides all of `el` that is in view, or else a fixed or sticky box over some of it. Other overlaps are the design. */
export function coverOf(el: Element): { by: Element; isWhole: boolean } | undefined {
  // The page behind a modal dialog takes no hit test.
  const modals = modalsIn(el.ownerDocument);
  if (modals[0] && !modals.some((modal) => contains(modal, el) || contains(el, modal)))
    return { by: modals[0], isWhole: true };
  const box = el.getBoundingClientRect();
  const { innerWidth, innerHeight } = realmOf(el);
  const [left, top] = [Math.max(box.left, 0) + 1, Math.max(box.top, 0) + 1];
  const [width, height] = [Math.min(box.right, innerWidth) - 2 - left, Math.min(box.bottom, innerHeight) - 2 - top];
  if (width < 0 || height < 0) return undefined;
  const layers = GRID.flatMap((across) =>
    GRID.map((down) => layersOver(el, { x: left + width * across, y: top + height * down })),
  );
  const isWhole = layers.every((over) => over.length > 0);
  const isPinned = (at: Element) => /fixed|sticky/.test(styleOf(at).position) && !contains(at, el);
  const pinned = [...new Set(layers.flat())].map((layer) => closest(layer, isPinned)).find(Boolean);
  const by = pinned ?? (isWhole ? layers[0]?.[0] : undefined);
  return by && { by, isWhole };
}

/** The boxes at or under `root` that hold more than they show. */
export const scrollersIn = (root: Element): Element[] =>
  selectAll('*', root, [root]).filter((el) => {
    const [isTall, isWide] = [el.scrollHeight > el.clientHeight + 1, el.scrollWidth > el.clientWidth + 1];
    if (!isTall && !isWide) return false;
    if (isViewport(el)) return isTall && el === el.ownerDocument.scrollingElement && frameOf(el) !== null;
    return (isTall && SCROLLS.test(styleOf(el).overflowY)) || (isWide && SCROLLS.test(styleOf(el).overflowX));
  });
