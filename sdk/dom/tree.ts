// The tree as it is drawn: slots filled, shadow roots and same-origin frames entered.
import { OWN_ATTRIBUTE } from '../../schema/constants.ts';
import type { Realm } from '../patch.ts';
import { perPass } from './pass.ts';
import { frameDocument, shadowOf, type Root } from './roots.ts';

/** Tells elements apart by tag, because each frame has classes of its own. */
export const is = <Tag extends keyof HTMLElementTagNameMap>(
  el: Element | null | undefined,
  tag: Tag,
): el is HTMLElementTagNameMap[Tag] => el?.localName === tag;

export const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;
export const rootOf = (node: Node): Root => node.getRootNode() as Root;
export const realmOf = (el: Element): Window & Realm => el.ownerDocument.defaultView ?? window;
export const styleOf = perPass((el: Element) => getComputedStyle(el));
export const isLive = (el: Element): boolean => el.isConnected && el.ownerDocument.defaultView !== null;

/** The frame that shows `el`, unless it lies in the SDK's own document. */
export const frameOf = (el: Element): Element | null =>
  el.ownerDocument === document ? null : (el.ownerDocument.defaultView?.frameElement ?? null);

export function parentOf(el: Element): Element | null {
  const parent = el.parentElement;
  if (!parent) return el.parentNode === el.ownerDocument ? frameOf(el) : ((el.parentNode as ShadowRoot)?.host ?? null);
  const shadow = shadowOf(parent);
  if (!shadow) return parent;
  // A closed root keeps `assignedSlot` null.
  return el.assignedSlot ?? [...shadow.querySelectorAll('slot')].find((slot) => slot.name === el.slot) ?? parent;
}

export function* childrenOf(el: Element): Generator<Node> {
  const assigned = is(el, 'slot') ? el.assignedNodes() : [];
  const body = frameDocument(el)?.body;
  if (body) yield body;
  else if (assigned.length > 0) yield* assigned;
  else for (let node = (shadowOf(el) ?? el).firstChild; node; node = node.nextSibling) yield node;
}

/** `el` itself or its nearest ancestor that passes `test`. */
export function closest(el: Element | null, test: string | ((el: Element) => unknown)): Element | undefined {
  for (let at = el; at; at = parentOf(at)) if (typeof test === 'string' ? at.matches(test) : test(at)) return at;
  return undefined;
}

/** `el` and its ancestors, innermost first. */
export function lineage(el: Element | null | undefined): Element[] {
  const line: Element[] = [];
  for (let at = el; at; at = parentOf(at)) line.push(at);
  return line;
}

export function withAncestors(elements: Iterable<Element | null>): Set<Element> {
  const all = new Set<Element>();
  for (const el of elements) for (let at = el; at && !all.has(at); at = parentOf(at)) all.add(at);
  return all;
}

export const contains = (outer: Element, inner: Element | null): boolean =>
  outer.contains(inner) || closest(inner, (at) => at === outer) !== undefined;

export const isOwn = (el: Element): boolean => closest(el, `[${OWN_ATTRIBUTE}]`) !== undefined;

export const isToggle = (el: Element): el is HTMLInputElement =>
  is(el, 'input') && (el.type === 'checkbox' || el.type === 'radio');

export const isEditable = (el: Element): boolean => (el as HTMLElement).isContentEditable === true;

const routeOf = perPass(({ pathname, search, hash }: Location) => pathname + search + hash);
export const currentRoute = (): string => routeOf(location);
