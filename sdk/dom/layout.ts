// Poses the page for a picture, and says where its parts lie.
import type { CommandArgs } from '../../schema/commands.ts';
import type { Box, Layout } from '../../schema/pictures.ts';
import { summarize } from './describe.ts';
import { find, resolveScope } from './find.ts';
import { clipperOf, coverOf, outsideFrame, scrollersIn } from './picture-obstacles.ts';
import { awaitFrames, awaitLoads, finishAnimations, unloadedImages } from './rest.ts';
import { resolveTarget } from './target.ts';
import { frameOf, lineage } from './tree.ts';

const MOST_SCROLLERS_NAMED = 5;

/** Where each box was scrolled to before the picture. */
const scrolls = new Map<Element, { left: number; top: number }>();

/** Turns a point of an element's own document into one of the tab's viewport. */
export function inTab(el: Element, { x, y }: { x: number; y: number }): { x: number; y: number } {
  const frame = frameOf(el);
  return frame ? inTab(frame, outsideFrame(frame, { x, y })) : { x, y };
}

function boxOf(el: Element): Box {
  const box = el.getBoundingClientRect();
  const { x, y } = inTab(el, box);
  return { x: x + scrollX, y: y + scrollY, width: box.width, height: box.height };
}

const pageScroller = () => document.scrollingElement ?? document.documentElement;
const viewportBox = (): Box => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight });
const pageBox = (): Box => ({ x: 0, y: 0, width: pageScroller().scrollWidth, height: pageScroller().scrollHeight });

const touches = (a: Box, b: Box) =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

function isInView(el: Element): boolean {
  const { x, y, width, height } = boxOf(el);
  return (
    x > scrollX - 1 && y > scrollY - 1 && x + width < scrollX + innerWidth + 1 && y + height < scrollY + innerHeight + 1
  );
}

/** Scrolls in a way that `endLayout` undoes, and lets the page react. */
async function scrollAmong(boxes: Element[], scroll: () => void): Promise<void> {
  const positions = () => boxes.map((box) => [box.scrollLeft, box.scrollTop]).join();
  const before = positions();
  for (const box of boxes) if (!scrolls.has(box)) scrolls.set(box, { left: box.scrollLeft, top: box.scrollTop });
  scroll();
  if (positions() !== before) await awaitFrames();
  finishAnimations();
}

/** A picture of the whole page draws fixed and sticky boxes wherever the page is scrolled to. */
const scrollToTop = (boxes: Element[]) =>
  scrollAmong(boxes, () => boxes.forEach((box) => box.scrollTo({ left: 0, top: 0, behavior: 'instant' })));

/** In an app's shell, a pane scrolls in the page's stead. */
const isMainPane = (el: Element) => el.clientWidth * el.clientHeight > (innerWidth * innerHeight) / 2;

/** Scrolls only if it must, because that closes menus. One of the alignments gets clear of a sticky bar. */
async function bringIntoView(el: Element): Promise<void> {
  const isClear = () => isInView(el) && !clipperOf(el) && !coverOf(el);
  for (const block of ['center', 'end', 'start'] as const) {
    if (isClear()) return;
    await scrollAmong(lineage(el), () => el.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' }));
  }
  if (!isClear()) await scrollToTop([pageScroller()]);
}

function obstaclesTo(el: Element): Pick<Layout, 'obstacle' | 'unseen'> {
  const clipper = clipperOf(el);
  if (clipper) return { obstacle: { reason: 'clipped', by: summarize(clipper) }, unseen: [] };
  const cover = coverOf(el);
  if (!cover) return { unseen: [] };
  // Nothing as tall as the viewport gets clear of a fixed bar.
  if (!cover.isWhole && boxOf(el).height >= innerHeight) return { unseen: [`What lies under ${summarize(cover.by)}`] };
  return { obstacle: { reason: 'covered', by: summarize(cover.by) }, unseen: [] };
}

export async function layout({ ref, target, fullPage, masks }: CommandArgs<'layout'>): Promise<Layout> {
  await awaitLoads([]);
  finishAnimations();
  const element = ref !== undefined || target ? resolveTarget({ ref, target }) : undefined;
  const whole = element ?? (fullPage ? document.documentElement : undefined);
  async function pose(): Promise<void> {
    if (element) await bringIntoView(element);
    else if (whole) await scrollToTop([pageScroller(), ...scrollersIn(whole).filter(isMainPane)]);
  }
  function picturedUnloaded(): HTMLImageElement[] {
    const area = element ? boxOf(element) : fullPage ? pageBox() : viewportBox();
    return unloadedImages().filter((image) => touches(boxOf(image), area));
  }

  await pose();
  // An image outside the picture can still move what is in it.
  const images = [...new Set([...picturedUnloaded(), ...unloadedImages().filter(({ loading }) => loading !== 'lazy')])];
  if (images.length > 0) {
    await awaitLoads(images);
    await awaitFrames();
    finishAnimations();
    await pose();
  }

  const { obstacle, unseen } = element ? obstaclesTo(element) : { obstacle: undefined, unseen: [] };
  const scrollers = whole ? scrollersIn(whole).slice(0, MOST_SCROLLERS_NAMED) : [];
  const late = picturedUnloaded().length;
  return {
    viewport: viewportBox(),
    page: pageBox(),
    pixelRatio: devicePixelRatio,
    isFull: element ? !isInView(element) : fullPage,
    element: element && boxOf(element),
    masks: masks.flatMap((mask) => (typeof mask === 'string' ? resolveScope(mask) : find(mask))).map(boxOf),
    obstacle,
    unseen: [
      ...unseen,
      ...scrollers.map((scroller) => `What is scrolled out of view in ${summarize(scroller)}`),
      ...(late > 0 ? [`Images that had not loaded: ${late}`] : []),
    ],
  };
}

export function endLayout(): object {
  for (const [box, position] of scrolls) box.scrollTo({ ...position, behavior: 'instant' });
  scrolls.clear();
  return {};
}
