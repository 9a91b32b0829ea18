import { OWN_ATTRIBUTE } from '../../schema/constants.ts';
import { safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { perPass } from './pass.ts';
import { watchPasswords } from './passwords.ts';
import { matchesIn, occursIn } from './searches.ts';

export type Root = Document | ShadowRoot;

const shadows = new WeakMap<Element, ShadowRoot>();
const scanned = new WeakSet<Document>();
const listeners = new WeakMap<Document, (root: ShadowRoot) => void>();
/** The tags that can lead into another tree. Selecting them spares a search from visiting every element. */
const doorTags = new Set(['iframe', 'frame']);

function remember(root: ShadowRoot, onRoot = listeners.get(root.ownerDocument)): void {
  if (shadows.has(root.host) || root.host.hasAttribute(OWN_ATTRIBUTE)) return;
  shadows.set(root.host, root);
  doorTags.add(CSS.escape(root.host.localName));
  watchPasswords(root);
  safely(() => onRoot?.(root));
}

/** Finds the open roots that no call to `attachShadow` announced: declarative, cloned, or older than the SDK. True if any was new. */
export function discoverRoots(under: ParentNode = document): boolean {
  let news = false;
  for (const el of under.querySelectorAll('*')) {
    const root = el.shadowRoot;
    if (!root || el.hasAttribute(OWN_ATTRIBUTE)) continue;
    news ||= !shadows.has(el);
    remember(root);
    if (discoverRoots(root)) news = true;
  }
  return news;
}

export function trackShadowRoots(realm: Realm, patches: Patches, onRoot: (root: ShadowRoot) => void): void {
  const { document: page } = realm;
  listeners.set(page, onRoot);
  watchPasswords(page);
  patches.onStop(() => listeners.delete(page));
  patches.method(realm.Element.prototype, 'attachShadow', (call) => {
    const root = call();
    remember(root, onRoot);
    return root;
  });
  for (const owner of [realm.Element.prototype, realm.ShadowRoot.prototype])
    patches.method(owner, 'setHTMLUnsafe', (call, _args, receiver) => {
      call();
      discoverRoots(receiver);
    });
  patches.listen(page, 'DOMContentLoaded', () => discoverRoots(page));
  discoverRoots(page);
}

export const shadowOf = (el: Element): ShadowRoot | undefined => shadows.get(el) ?? el.shadowRoot ?? undefined;

const isFrame = (el: Element): el is HTMLIFrameElement => el.localName === 'iframe' || el.localName === 'frame';

export const frameDocument = (el: Element): Document | undefined => (isFrame(el) && el.contentDocument) || undefined;

// Browsers search for one simple selector many times faster than for a list, so a list is first cut to what occurs.
const occurring = (selectors: string[], under: ParentNode) =>
  selectors.length > 1 ? selectors.filter((selector) => occursIn(under, selector)) : selectors;

const surveyOf = perPass((under: ParentNode) => {
  const panels = [...matchesIn(under, `[${OWN_ATTRIBUTE}]`)];
  const own = new Set(panels.flatMap((panel) => [panel, ...panel.querySelectorAll('*')]));
  return { doors: occurring([...doorTags], under), own };
});

/** Every match under `under` in tree order, through shadow roots and same-origin frames. */
export function selectAll(selector: string, under: Element | Root = document, found: Element[] = []): Element[] {
  if (under.nodeType === Node.DOCUMENT_NODE && !scanned.has(under as Document)) {
    discoverRoots(under);
    if ((under as Document).readyState !== 'loading') scanned.add(under as Document);
  }
  const enter = (el: Element) => {
    const inner = shadows.get(el) ?? frameDocument(el);
    if (inner && !el.closest(`[${OWN_ATTRIBUTE}]`)) selectAll(selector, inner, found);
  };
  if (under.nodeType === Node.ELEMENT_NODE) enter(under as Element);
  const { doors, own } = surveyOf(under);
  const wanted = /["'(\\]/.test(selector) ? [selector] : occurring(selector.split(','), under);
  if (wanted.length + doors.length === 0) return found;
  const list = matchesIn(under, [...wanted, ...doors].join());
  for (let index = 0, { length } = list; index < length; index++) {
    const el = list[index] as Element;
    if (own.has(el)) continue;
    if (doors.length === 0 || el.matches(selector)) found.push(el);
    if (doors.length > 0) enter(el);
  }
  return found;
}

export const doorSelector = (): string => [...doorTags].join();

export const foreignFrames = (): HTMLIFrameElement[] =>
  selectAll('iframe,frame')
    .filter(isFrame)
    .filter((frame) => frame.contentWindow && !frame.contentDocument);

/** The app is not told when a person's focus moves into the panel, so to the app this element still has it. */
export const behindPanel: { focused?: HTMLElement } = {};

export function deepActiveElement(): Element | null {
  let active = document.activeElement;
  if (active?.hasAttribute(OWN_ATTRIBUTE))
    return behindPanel.focused?.isConnected ? behindPanel.focused : document.body;
  while (active) {
    const inner = (shadowOf(active) ?? frameDocument(active))?.activeElement;
    if (!inner) break;
    active = inner;
  }
  return active;
}
