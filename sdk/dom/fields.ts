import { labelTexts } from './names.ts';
import { isOrWasPassword } from './passwords.ts';
import { isEditingHost } from './roles.ts';
import { isButtonInput, textOf } from './text.ts';
import { is, isToggle } from './tree.ts';

export const REDACTED = '[REDACTED]';

const SECRET_AUTOCOMPLETE = /cc-number|cc-csc|one-time-code|-password/;
const SECRET_WORDS =
  /pass(word|wd|code|phrase)|\b(pass|pwd|secret|token|otp|totp|cvv|cvc|csc|ssn|pin|(api|access|private) ?key|card ?number|credit ?card|security code)\b/;

export function namesSecret(text: string): boolean {
  const words = text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return SECRET_WORDS.test(words.replace(/[^a-z]+/g, ' '));
}

export function isSecretField(el: Element): boolean {
  if (is(el, 'input') && isOrWasPassword(el)) return true;
  if (!(is(el, 'input') || is(el, 'textarea')) || isToggle(el) || isButtonInput(el)) return false;
  if (SECRET_AUTOCOMPLETE.test(el.getAttribute('autocomplete')?.toLowerCase() ?? '')) return true;
  const labels = labelTexts(el);
  return namesSecret([el.name, el.id, ...(labels.length > 0 ? labels : [el.placeholder])].join(' '));
}

/** What a field holds: first as a user reads it, then as the form would send it. Empty for other elements. */
export function valuesOf(el: Element): string[] {
  if (is(el, 'select')) {
    const chosen = [...el.selectedOptions];
    const labels = chosen.map(({ label }) => label);
    return [labels.join(', '), ...labels, ...chosen.map(({ value }) => value)];
  }
  if (is(el, 'input') && el.files) return [[...el.files].map(({ name }) => name).join(', ')];
  if (is(el, 'input') || is(el, 'textarea') || is(el, 'output')) return [el.value];
  if (is(el, 'progress') || is(el, 'meter')) return [String(el.value)];
  if (isEditingHost(el) || el.matches('[role=textbox],[role=combobox]')) return [textOf(el, 'spoken')];
  return [el.ariaValueText, el.ariaValueNow].filter((value) => value != null);
}

/** The value that may leave the page. */
export function shownValue(el: Element): string | undefined {
  if (isToggle(el) || isButtonInput(el)) return undefined;
  const [value] = valuesOf(el);
  return isSecretField(el) && value ? REDACTED : value;
}
