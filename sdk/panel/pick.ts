import { LIMITS } from '../../schema/constants.ts';
import { sourceOf, summarize } from '../dom/describe.ts';
import { isControl } from '../dom/roles.ts';
import { closest } from '../dom/tree.ts';
import { elementAt } from '../input/aim.ts';
import { pageUrl } from '../observers/route.ts';
import type { PanelServices } from './contract.ts';

export const pick: PanelServices['pick'] = (x, y) => {
  const hit = elementAt(document, x, y);
  if (!hit) return undefined;
  const el = closest(hit, isControl) ?? hit;
  const source = sourceOf(el)?.slice(0, LIMITS.noteChars);
  return { box: el.getBoundingClientRect(), element: summarize(el), source, url: pageUrl() };
};
