import { computeAccessibleName } from 'dom-accessibility-api';
import { normalize } from '../../schema/matching.ts';
import { isSecretField, REDACTED } from './fields.ts';
import { perPass } from './pass.ts';
import { NAMED_BY_CONTENT, roleOf } from './roles.ts';
import { selectAll, type Root } from './roots.ts';
import { matchesIn } from './searches.ts';
import { roughText, spansTrees, wordFilter } from './text-search.ts';
import { textOf } from './text.ts';
import { is, rootOf, styleOf, withAncestors } from './tree.ts';
import { isRendered } from './visibility.ts';

/** Content that adds something other than its text to a name. */
const NAMING =
  '[aria-label],[aria-labelledby],[alt],[title],[aria-valuenow],[aria-placeholder],[label],title,input,select,textarea';

// Reading `labels` walks the whole document, for each control anew.
const labelsIn = perPass((root: Root) => {
  const labels = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of matchesIn(root, 'label') as NodeListOf<HTMLLabelElement>)
    labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
  return labels;
});

export const labelsOf = (el: Element): HTMLLabelElement[] => ('labels' in el && labelsIn(rootOf(el)).get(el)) || [];

function labelledBy(el: Element): Element[] {
  const ids = el.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  return ids.flatMap((id) => rootOf(el).getElementById?.(id) ?? []);
}

export const placeholderOf = (el: Element): string =>
  normalize(el.getAttribute('placeholder') ?? el.getAttribute('aria-placeholder') ?? '');

/** Each text that labels `el`, without the options of a list that the label wraps. */
export function labelTexts(el: Element): string[] {
  const texts = [...labelledBy(el), ...labelsOf(el)].map((label) => {
    const text = textOf(label, 'spoken');
    return is(el, 'select') && label.contains(el) ? text.replace(textOf(el, 'spoken'), '') : text;
  });
  if (labelledBy(el).length > 1) texts.unshift(texts.slice(0, labelledBy(el).length).join(' '));
  return [...texts, el.getAttribute('aria-label') ?? ''].map(normalize).filter(Boolean);
}

/** The name of the common, plain cases, where the full algorithm would cost a walk of the document. */
function plainName(el: Element): string | undefined {
  if (el.hasAttribute('aria-labelledby')) return undefined;
  const stated = el.getAttribute('aria-label')?.trim();
  if (stated) return stated;
  const labels = labelsOf(el);
  const source = labels[0] ?? (NAMED_BY_CONTENT.has(roleOf(el)) && !is(el, 'input') ? el : undefined);
  if (!source || labels.length > 1) return undefined;
  if (source.firstElementChild && [...source.querySelectorAll(NAMING)].some((part) => part !== el)) return undefined;
  return (labels[0] ? labelTexts(el)[0] : textOf(el, 'spoken')) || undefined;
}

/** A name takes in the values of the fields inside its element or its label. */
function withoutSecrets(el: Element, name: string): string {
  const fields = name
    ? [el, ...labelledBy(el), ...labelsOf(el)].flatMap((part) => [part, ...part.querySelectorAll('input,textarea')])
    : [];
  return (fields as HTMLInputElement[]).reduce(
    (rest, field) =>
      field !== el && field.value && isSecretField(field) ? rest.replaceAll(field.value, REDACTED) : rest,
    name,
  );
}

/** The accessible name, which a hidden element keeps. */
export const nameOf = perPass((el: Element): string => {
  const name =
    plainName(el) ??
    withoutSecrets(
      el,
      computeAccessibleName(el, {
        hidden: !isRendered(el) || styleOf(el).visibility !== 'visible' || el.ariaHidden === 'true',
      }),
    );
  return normalize(name) || placeholderOf(el) || (NAMED_BY_CONTENT.has(roleOf(el)) ? textOf(el, 'spoken') : '');
});

/** Everything that could go into the name of `el`, in no order. */
function nameMaterial(el: Element, follow = true): string {
  let material = roughText(el);
  const parts = el.firstElementChild ? [el, ...el.querySelectorAll(NAMING)] : [el];
  for (const part of parts) {
    for (const attribute of ['aria-label', 'title', 'alt', 'placeholder', 'aria-placeholder', 'label', 'aria-valuenow'])
      material += part.getAttribute(attribute) ?? '';
    if (is(part, 'input')) material += part.value + part.type;
    if (follow) for (const label of [...labelledBy(part), ...labelsOf(part)]) material += nameMaterial(label, false);
  }
  return material;
}

/** The elements whose name may hold more than their text. */
const richlyNamed = perPass((page: Document) =>
  withAncestors([
    ...selectAll(NAMING, page),
    ...selectAll('label', page).flatMap((label) => (label as HTMLLabelElement).control ?? []),
  ]),
);

export function nameFilter(wanted: string): (el: Element) => boolean {
  const name = normalize(wanted);
  const hasWords = wordFilter(wanted);
  const rich = richlyNamed(document);
  return (el) => {
    const could = spansTrees(el)
      ? NAMED_BY_CONTENT.has(roleOf(el)) || hasWords(nameMaterial(el))
      : hasWords(rich.has(el) ? nameMaterial(el) : el.textContent);
    return could && nameOf(el) === name;
  };
}
