import { normalize } from '../../schema/matching.ts';
import { nameOf } from '../dom/names.ts';
import { isDisabled } from '../dom/states.ts';
import { fold, shorten } from '../dom/text.ts';
import { is } from '../dom/tree.ts';
import { Refusal } from '../refusal.ts';
import { firePicked, flush } from './events.ts';
import { moveFocus } from './focus.ts';

const MOST_LISTED = 30;

const labelOf = (option: Element) => (is(option, 'option') ? normalize(option.label) : nameOf(option));
const valueOf = (option: Element) =>
  is(option, 'option') ? option.value : (option.getAttribute('data-value') ?? option.getAttribute('data-key'));

export const matchOption = <Option extends Element>(options: Option[], wanted: string) =>
  options.find((option) => valueOf(option) === wanted) ??
  options.find((option) => labelOf(option) === normalize(wanted)) ??
  options.find((option) => fold(labelOf(option)) === fold(wanted));

const isOffered = (option: Element) => !isDisabled(option) && !option.closest('option[hidden],optgroup[hidden]');

export function requireOption<Option extends Element>(options: Option[], wanted: string): Option {
  const option = matchOption(options, wanted);
  if (option && isOffered(option)) return option;
  const details = {
    options: options
      .filter(isOffered)
      .slice(0, MOST_LISTED)
      .map((one) => shorten(labelOf(one))),
  };
  throw new Refusal(
    'bad-argument',
    `${option ? 'That option is disabled or hidden' : 'No option has that value or label'}. Send one of those listed.`,
    details,
  );
}

export function nativeOptions(list: HTMLSelectElement, values: string[]): HTMLOptionElement[] {
  if (!list.multiple && values.length !== 1) throw new Refusal('bad-argument', 'This list takes exactly one value.');
  return values.map((value) => requireOption([...list.options], value));
}

export async function chooseNative(list: HTMLSelectElement, chosen: HTMLOptionElement[]): Promise<void> {
  moveFocus(list);
  await flush();
  if ([...list.options].every((option) => option.selected === chosen.includes(option))) return;
  list.selectedIndex = -1;
  for (const option of chosen) option.selected = true;
  firePicked(list);
}

/** A click on an option picks it. */
export function planPick(list: HTMLSelectElement, option: HTMLOptionElement): () => Promise<void> {
  const chosen = [requireOption([option], option.value)];
  return () => chooseNative(list, chosen);
}
