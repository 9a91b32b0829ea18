import type { Locators, Query } from '../../schema/elements.ts';
import { withoutEmpty } from './describe.ts';
import { find } from './find.ts';
import { labelTexts, nameOf, placeholderOf } from './names.ts';
import { onePass } from './pass.ts';
import { roleOf } from './roles.ts';
import { distinctPhrases, phrasesOf, ROW, rowOf } from './rows.ts';
import { sourceOf } from './source.ts';
import { bestMatches } from './target.ts';
import { hasWordOnlyIn, textFilter } from './text-search.ts';
import { textOf } from './text.ts';
import { lineage, parentOf } from './tree.ts';

const LONGEST_NAME = 200;
const testidOf = (el: Element) => el.getAttribute('data-testid') ?? undefined;

function isInSibling(words: string, row: Element): boolean {
  const list = row.parentElement;
  if (!list || hasWordOnlyIn(row, list, words)) return false;
  const holds = textFilter(words);
  return [...list.children].some((other) => other !== row && holds(other));
}

/** The row's first words of its own, if no other row has them; else its whole text; else those words and its place. */
function rowQuery(row: Element): Query {
  const role = roleOf(row);
  const texts = [distinctPhrases(row)[0] ?? phrasesOf(row)[0], textOf(row, 'seen', LONGEST_NAME).replace(/…$/, '')];
  const text = texts.find((words) => words && !isInSibling(words, row));
  if (text) return withoutEmpty({ role, text });
  const query = withoutEmpty({ role, text: texts[0] });
  return role ? { ...query, nth: Math.max(0, find(query).indexOf(row)) } : query;
}

function holderQueries(holder: Element): Query[] {
  const testid = testidOf(holder);
  const role = roleOf(holder);
  const named = role && withoutEmpty({ role, name: nameOf(holder) });
  return [...(testid ? [{ testid }] : []), ...(named ? [named] : [])];
}

function withinOf(el: Element, own: Query): Query | undefined {
  const holders = lineage(parentOf(el));
  const row = holders.find((holder) => holder.matches(ROW));
  if (row) return rowQuery(row);
  if (Object.keys(own).length === 0 || bestMatches(own).length <= 1) return undefined;
  const singlesOut = (within: Query) => {
    const found = bestMatches({ ...own, within });
    return found.length === 1 && found[0] === el;
  };
  for (const holder of holders) {
    const within = holderQueries(holder).find(singlesOut);
    if (within) return within;
  }
  const block = rowOf(el);
  return block && [rowQuery(block)].find((within) => Object.keys(within).length > 0 && singlesOut(within));
}

export const locatorsOf = onePass((el: Element): Locators => {
  const role = roleOf(el);
  const testid = testidOf(el);
  const name = nameOf(el).length > LONGEST_NAME ? undefined : nameOf(el);
  return withoutEmpty({
    role,
    name,
    testid,
    label: el.matches('input,select,textarea,[contenteditable]') ? labelTexts(el)[0] : undefined,
    placeholder: placeholderOf(el),
    within: withinOf(el, testid ? { testid } : withoutEmpty({ role, name })),
    source: sourceOf(el),
  });
});
