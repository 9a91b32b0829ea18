// Exact text needs styles and boxes, which are slow. `textContent` is fast, so it rules out nearly everything first.
import { perPass } from './pass.ts';
import { doorSelector, frameDocument, selectAll, shadowOf } from './roots.ts';
import { fold, isButtonInput, isTextless, SEAM, textOf } from './text.ts';
import { childrenOf, is, isElement, isText, withAncestors } from './tree.ts';

/** Above this length, words that lie apart in an element's text are taken to be unrelated. */
const PASSAGE_CHARS = 2000;

/** The elements whose `textContent` misses some of what they draw. */
const incomplete = perPass((page: Document) =>
  withAncestors(
    selectAll(`${doorSelector()},slot,input`, page).filter(
      (el) => shadowOf(el) ?? frameDocument(el) ?? (is(el, 'slot') || isButtonInput(el)),
    ),
  ),
);

export const spansTrees = (el: Element): boolean => incomplete(document).has(el);

const joinedText = perPass((el: Element): string => {
  let text = isButtonInput(el) ? el.value : '';
  for (const node of childrenOf(el)) text += isElement(node) ? roughText(node) : isText(node) ? node.data : '';
  return text;
});

export const roughText = (el: Element): string => (spansTrees(el) ? joinedText(el) : el.textContent);

/** As `fold` for the purpose of finding a word, and faster on plain text. */
const roughFold = (text: string) => (/[^\0-~]/.test(text) ? fold(text) : text.toLowerCase());

/** Whether some word of `wanted` occurs in `whole` no more often than in `part`. One read spares one for each sibling. */
export function hasWordOnlyIn(part: Element, whole: Element, wanted: string): boolean {
  if (spansTrees(whole)) return false;
  const [inPart, inWhole] = [roughFold(part.textContent), roughFold(whole.textContent)];
  const count = (text: string, word: string, most?: number) => text.split(word, most).length;
  return fold(wanted)
    .split(' ')
    .some((word) => count(inWhole, word, count(inPart, word) + 1) === count(inPart, word));
}

/** A quick test that passes any text in which each word of `wanted` occurs. */
export function wordFilter(wanted: string): (text: string) => boolean {
  const words = fold(wanted).split(' ');
  return (text) => {
    const folded = roughFold(text);
    return words.every((word) => folded.includes(word));
  };
}

const isLong = (el: Element) => roughText(el).length > PASSAGE_CHARS;
const patternFor = perPass((needle: string) => {
  const escape = (letter: string) => `\\u{${letter.codePointAt(0)?.toString(16)}}`;
  const words = needle.split(' ').map((word) => Array.from(word, escape).join(`${SEAM}*`));
  return new RegExp(words.join(`[ ${SEAM}]+`), 'u');
});
const reads = (el: Element, needle: string, reader: 'seen' | 'all') =>
  patternFor(needle).test(fold(textOf(el, reader, Infinity, SEAM)));

export const showsText = (el: Element, wanted: string): boolean =>
  (el.firstElementChild && isLong(el) ? findText(wanted, el) : [el]).some((part) => reads(part, fold(wanted), 'seen'));

/** A test for elements that hold `wanted`, visibly or not. */
export function textFilter(wanted: string): (el: Element) => boolean {
  const needle = fold(wanted);
  const hasWords = wordFilter(wanted);
  return (el) =>
    hasWords(roughText(el)) &&
    (isLong(el) ? findText(wanted, el, 1).length > 0 : reads(el, needle, 'all') || reads(el, needle, 'seen'));
}

/** The innermost elements that hold `wanted`, `under` included. */
export function findText(wanted: string, under: Element, most = Infinity): Element[] {
  const needle = fold(wanted);
  const squeeze = (text: string) => fold(text).replaceAll(' ', '');
  const squeezed = squeeze(wanted);
  const hasWords = wordFilter(wanted);
  const found: Element[] = [];

  /** Returns the text of `el` that could still be part of a match in an ancestor. */
  const visit = (el: Element): string => {
    // A wrapper has the text of its child, which is about to be read anyway.
    const wraps = el.firstElementChild !== null && el.firstChild === el.lastChild && !spansTrees(el);
    if (!wraps && !is(el, 'html') && !is(el, 'body')) {
      const rough = roughText(el);
      if (!hasWords(rough)) return rough;
    }
    if (isTextless(el)) return '';
    const start = found.length;
    let own = '';
    let text = isButtonInput(el) ? el.value : '';
    for (const node of childrenOf(el)) {
      if (found.length >= most) return '';
      if (isText(node)) {
        own += node.data;
        text += node.data;
      } else if (isElement(node) && node.localName !== 'head') {
        if (own) own += '\0';
        text += visit(node);
      }
    }
    if (found.length > start) {
      if (own && fold(own).includes(needle)) found.splice(start, 0, el);
      return '';
    }
    if (wraps || !hasWords(text)) return text;
    const letters = squeeze(text);
    // Words that lie apart may have only hidden text between them.
    if ((letters.includes(squeezed) && reads(el, needle, 'all')) || (!isLong(el) && reads(el, needle, 'seen')))
      found.push(el);
    // A match in an ancestor has to cross one of this element's ends.
    const end = squeezed.length - 1;
    return letters.length > end ? `${letters.slice(0, end)}\0${letters.slice(letters.length - end)}` : letters;
  };
  visit(under);
  return found;
}
