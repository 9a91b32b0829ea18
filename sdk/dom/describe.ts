import type { ElementInfo } from '../../schema/elements.ts';
import { chartFaults } from './chart-faults.ts';
import { isSecretField, REDACTED, shownValue } from './fields.ts';
import { nameOf } from './names.ts';
import { onePass } from './pass.ts';
import { refOf } from './refs.ts';
import { roleOf } from './roles.ts';
import { sourceOf } from './source.ts';
import { statesOf } from './states.ts';
import { excerpt, shorten } from './text.ts';

export const withoutEmpty = <T extends object>(fields: T): T =>
  Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value != null && (value as { length?: number }).length !== 0),
  ) as T;

/** An attribute as it may leave the page. React copies what a field holds into its `value` attribute. */
export function shownAttribute(el: Element, name: string): string | null {
  const value = el.getAttribute(name);
  if (!value) return value;
  return name.toLowerCase() === 'value' && isSecretField(el) ? REDACTED : shorten(value, 500);
}

export const describe = onePass((el: Element, attrs?: string[]): ElementInfo => {
  const name = shorten(nameOf(el), 120);
  const value = shownValue(el);
  const text = value === undefined ? excerpt(el, 120) : undefined;
  return withoutEmpty({
    ref: refOf(el),
    role: roleOf(el),
    name,
    text: text === name ? undefined : text,
    value: value && shorten(value, 500),
    testid: el.getAttribute('data-testid') ?? undefined,
    states: statesOf(el),
    attrs: attrs?.length ? Object.fromEntries(attrs.map((attr) => [attr, shownAttribute(el, attr)])) : undefined,
    source: sourceOf(el),
    chart: chartFaults(el),
  });
});

/** A few words for an element, such as `button "Save" [disabled]`. */
export const summarize = onePass((el: Element): string => {
  const value = shownValue(el);
  const words = shorten(nameOf(el)) || (value === undefined ? excerpt(el) : '');
  const testid = el.getAttribute('data-testid');
  const states = statesOf(el).join(', ');
  const hook = words || testid ? '' : el.id ? `#${el.id}` : el.classList[0] ? `.${el.classList[0]}` : '';
  return [
    (roleOf(el) ?? el.localName) + shorten(hook, 40),
    words && JSON.stringify(words),
    value !== undefined && `value=${JSON.stringify(shorten(value))}`,
    testid && `testid=${JSON.stringify(shorten(testid))}`,
    states && `[${states}]`,
  ]
    .filter(Boolean)
    .join(' ');
});
