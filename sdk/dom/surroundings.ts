import type { Surroundings } from '../../schema/controls.ts';
import { withoutEmpty } from './describe.ts';
import { nameOf } from './names.ts';
import { perPass } from './pass.ts';
import { excerpt, shorten } from './text.ts';
import { closest } from './tree.ts';

const DIALOG = 'dialog,[role=dialog],[role=alertdialog]';
const SITE_PART = 'nav,header,footer,[role=navigation],[role=banner],[role=contentinfo]';
const CONTENT = `main,[role=main],article,section,form,${DIALOG}`;
const METHOD_ATTRIBUTES = ['formaction', 'data-method', 'data-turbo-method', 'hx-post'];
const ICON_ATTRIBUTES = ['class', 'data-icon', 'data-lucide', 'data-testid', 'icon', 'name', 'href', 'xlink:href'];
const MOST_ICON_PARTS = 8;

const attributesOf = (el: Element, names: string[]) => names.map((name) => el.getAttribute(name));
const joined = (words: unknown[]) => shorten(words.filter(Boolean).join(' '), 500);

const titleOf = perPass((holder: Element): string => {
  const heading = holder.querySelector('h1,h2,h3,h4,h5,h6,[role=heading],legend');
  return shorten(nameOf(holder), 120) || (heading ? excerpt(heading, 120) : '');
});

const describeDialog = perPass((dialog: Element) => ({
  title: titleOf(dialog) || excerpt(dialog, 60),
  text: excerpt(dialog, 300),
  isAlert: dialog.matches('[role=alertdialog]'),
}));

function submissionOf(el: Element): string {
  const { form, type } = el as HTMLInputElement;
  const own = [...attributesOf(el, METHOD_ATTRIBUTES), el.hasAttribute('hx-delete') && 'delete'];
  if (!form || (type !== 'submit' && type !== 'image')) return joined(own);
  // Rails and Laravel name the real method in a hidden field.
  const method = form.querySelector<HTMLInputElement>('input[name=_method]')?.value;
  return joined([...own, titleOf(form), form.getAttribute('action'), method]);
}

function iconOf(el: Element): string {
  if (/\p{L}/u.test(nameOf(el))) return '';
  // Innermost first, because a button's own utility classes can fill the whole length.
  const words = [...el.querySelectorAll(':not(path)')]
    .slice(0, MOST_ICON_PARTS)
    .concat(el)
    .flatMap((part) => [...attributesOf(part, ICON_ATTRIBUTES), part.getAttribute('src')?.split('/').pop()]);
  // A class with a variant, such as `hover:text-destructive`, is on every button of its kit.
  return joined(words.flatMap((value) => value?.split(/\s+/) ?? []).filter((word) => !/^\S+:\S+-/.test(word)));
}

export function surroundingsOf(el: Element): Surroundings {
  const dialog = closest(el, '[role=alertdialog]') ?? closest(el, DIALOG);
  const part = closest(el, SITE_PART);
  return withoutEmpty({
    isSiteWide: (part && !closest(part, CONTENT)) || undefined,
    dialog: dialog && describeDialog(dialog),
    submits: submissionOf(el),
    icon: iconOf(el),
  });
}
