// Which controls a crawl clicks, and in what order.
import type { ListedControl } from '../../schema/controls.ts';
import type { ElementInfo } from '../../schema/elements.ts';
import { isSameEverywhere, routeOf, withoutNumbers } from './identity.ts';

export const ATTRIBUTES = ['href', 'target', 'download', 'type', 'class'];

const TAKES_A_VALUE = /^(textbox|searchbox|combobox|listbox|slider|spinbutton)$/;

export interface Control extends ListedControl {
  /** The same control has the same key after a re-render or a reload, and when a number in its label changes. */
  key: string;
  /** An earlier control is just like it, as in the rows of a list. */
  isRepeat: boolean;
}

export function keyed(elements: ListedControl[], route: string): Control[] {
  const counts = new Map<string, number>();
  return elements.map((element) => {
    const { role, name, text, testid, source, attrs, around } = element;
    const place = isSameEverywhere(element) ? [] : [routeOf(route), withoutNumbers(around?.dialog?.title)];
    const kind = JSON.stringify([role, withoutNumbers(name ?? text), testid, source, attrs?.href, ...place]);
    const earlier = counts.get(kind) ?? 0;
    counts.set(kind, earlier + 1);
    return { ...element, key: `${kind}${earlier}`, isRepeat: earlier > 0 };
  });
}

export const isClickWorthy = ({ role = '', value, attrs }: ElementInfo): boolean =>
  !TAKES_A_VALUE.test(role) &&
  !/^(file|password|color|date|time|datetime-local|month|week)$/.test(attrs?.type ?? '') &&
  (value === undefined || role !== '');

export function leavesApp({ attrs }: ElementInfo, pageUrl: string): boolean {
  const { href, target, download } = attrs ?? {};
  if (href == null || /^\s*javascript:/i.test(href)) return false;
  const [to, here] = [URL.canParse(href, pageUrl) ? new URL(href, pageUrl) : undefined, new URL(pageUrl)];
  return to?.protocol !== here.protocol || to.host !== here.host || target === '_blank' || download != null;
}

/** What has just appeared, such as a dialog's buttons, comes first; links, which lead away, and repeats come last. */
export function nextOf(candidates: Control[], listedBefore: Set<string>): Control | undefined {
  const rank = ({ key, isRepeat, role }: Control) =>
    Number(isRepeat) * 4 + Number(role === 'link') * 2 + Number(listedBefore.has(key));
  return candidates.toSorted((a, b) => rank(a) - rank(b))[0];
}

const lasting = ({ states = [] }: ElementInfo) => states.filter((state) => state !== 'focused').join();

/** Whether a click that the app ignored still did something, or had nothing left to do. */
export function hasOwnEffect(clicked: Control, before: Control[], after: Control[]): boolean {
  // CSS alone can open a menu, on focus.
  const known = new Set(before.map(({ key }) => key));
  if (after.some(({ key }) => !known.has(key))) return true;
  const now = after.find(({ key }) => key === clicked.key);
  // A form that refuses to be sent moves focus to the field at fault.
  const hasMovedFocus = after.some(({ key, states }) => key !== clicked.key && states?.includes('focused'));
  const isChosen = /\b(current|selected|checked|pressed)\b/.test(lasting(clicked));
  return !now || lasting(now) !== lasting(clicked) || hasMovedFocus || isChosen;
}
