// What the browser does for a user's key, and leaves out for a script's.
import { deepActiveElement } from '../dom/roots.ts';
import { modalsIn } from '../dom/states.ts';
import { closest, is, isEditable } from '../dom/tree.ts';
import { scrollerOf } from '../dom/virtual-lists.ts';
import { isRendered } from '../dom/visibility.ts';
import { moveCaret } from './caret.ts';
import { commit } from './changes.ts';
import { defaultButton, fieldsOf, requestSubmit } from './controls.ts';
import { edit, isPicker, isTextField, pick, selectContent, selectionOf, takesText, type Edit } from './editing.ts';
import { fire, firePicked, type Chord, type Modifiers } from './events.ts';
import { moveFocus } from './focus.ts';
import { isGecko } from './gecko.ts';
import { sendsKeyPress } from './keys.ts';
import { withMinLengths } from './min-length.ts';
import { IS_APPLE } from './modifiers.ts';
import { openPopovers } from './pointer.ts';
import { nextTabStop, radioGroup } from './tab-order.ts';

const BUTTON = 'button,summary,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])';
const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
  PageUp: -10,
  PageDown: 10,
};
const SHORTCUTS: Record<string, Edit> = {
  z: 'historyUndo',
  Z: 'historyRedo',
  y: 'historyRedo',
  b: 'formatBold',
  i: 'formatItalic',
  u: 'formatUnderline',
};

const activate = (el: Element, modifiers?: Modifiers) =>
  withMinLengths(() => fire(el, 'PointerEvent', 'click', { ...modifiers, pointerId: -1 }));

/** Firefox follows a link on any `keypress` of Enter, even a script's. */
const followsLinkItself = (modifiers: Modifiers) => isGecko && sendsKeyPress(modifiers);

const blocksImplicitSubmission = (field: Element) =>
  isTextField(field) || (isPicker(field) && field.type !== 'color' && field.type !== 'range');

function submitImplicitly(form: HTMLFormElement): void {
  const button = defaultButton(form);
  if (button) {
    if (!button.matches(':disabled')) activate(button);
  } else if (fieldsOf(form).filter(blocksImplicitSubmission).length <= 1) requestSubmit(form);
}

function dismiss(el: Element): void {
  const popover = openPopovers().at(-1);
  const dialog = closest(el, 'dialog:modal') ?? modalsIn(el.ownerDocument).at(-1);
  if (is(el, 'input') && el.type === 'search' && el.value) pick(el, '');
  else if (popover) popover.hidePopover();
  else if (
    is(dialog, 'dialog') &&
    dialog.getAttribute('closedby') !== 'none' &&
    fire(dialog, 'Event', 'cancel', { bubbles: false, composed: false })
  )
    dialog.close();
}

function chooseOption(
  list: HTMLSelectElement,
  choose: (options: HTMLOptionElement[], at: number) => HTMLOptionElement | undefined,
): void {
  const options = [...list.options].filter((option) => option.selected || !option.matches(':disabled,[hidden]'));
  const next = choose(
    options,
    options.findIndex(({ selected }) => selected),
  );
  if (!next || next.selected) return;
  list.selectedIndex = next.index;
  firePicked(list);
}

function stepValue(input: HTMLInputElement, steps: number): void {
  const probe = input.cloneNode() as HTMLInputElement;
  if (probe.step === 'any') probe.step = '1';
  probe.stepUp(Math.max(-1e6, Math.min(1e6, steps)));
  pick(input, probe.value);
}

function caretUnit(key: string, { ctrlKey, altKey }: Modifiers): string {
  const isFar = ctrlKey || altKey;
  if (key === 'ArrowUp' || key === 'ArrowDown') return 'line';
  if (key === 'ArrowLeft' || key === 'ArrowRight') return isFar ? 'word' : 'character';
  return isFar || key.startsWith('Page') ? 'documentboundary' : 'lineboundary';
}

function navigate(el: Element, { key, modifiers }: Chord, step: number): void {
  const vertical = /Up|Down/.test(key);
  const arrow = key.startsWith('Arrow');
  if (is(el, 'select'))
    return chooseOption(el, (options, at) => options[Math.max(0, Math.min(options.length - 1, at + step))]);
  if (is(el, 'input') && el.type === 'radio' && arrow) {
    const group = radioGroup(el).filter((radio) => !radio.matches(':disabled') && isRendered(radio));
    const next = group.at((group.indexOf(el) + step) % group.length);
    moveFocus(next);
    return next && next !== el ? activate(next) : undefined;
  }
  if (is(el, 'input') && !el.readOnly && (el.type === 'range' || (el.type === 'number' && vertical && arrow)))
    return stepValue(el, vertical ? -step : step);
  if (isTextField(el) || isEditable(el)) {
    return moveCaret(el, modifiers.shiftKey === true, step < 0 ? 'backward' : 'forward', caretUnit(key, modifiers));
  }
  const scroller = scrollerOf(el);
  const distance = arrow ? step * 40 : Math.sign(step) * (vertical ? (scroller?.clientHeight ?? 0) * 0.875 : 1e9);
  scroller?.scrollBy({ [arrow && !vertical ? 'left' : 'top']: distance, behavior: 'instant' });
}

/** What the page has copied. The user's own clipboard is never read or written. */
let clipboard: DataTransfer | undefined;

function useClipboard(el: Element, type: 'copy' | 'cut' | 'paste'): void {
  if (type !== 'paste') clipboard = new DataTransfer();
  if (!clipboard || !fire(el, 'ClipboardEvent', type, { clipboardData: clipboard })) return;
  if (type === 'paste') return void edit(el, 'insertFromPaste', clipboard.getData('text/plain'));
  if (is(el, 'input') && el.type === 'password') return;
  const selected = selectionOf(el)?.toString() ?? '';
  clipboard.setData('text/plain', selected);
  if (type === 'cut' && selected) edit(el, 'deleteByCut');
}

export function afterKeyDown(el: Element, chord: Chord): void {
  const { key, modifiers } = chord;
  const step = Object.hasOwn(STEPS, key) ? STEPS[key] : undefined;
  if (step) navigate(el, chord, step);
  else if (key === 'Escape') dismiss(el);
  else if (key === 'Enter' && el.matches('a[href],area[href]') && !followsLinkItself(modifiers))
    activate(el, modifiers);
  else if (key === 'Tab') {
    const next = nextTabStop(el, modifiers.shiftKey === true);
    moveFocus(next);
    next?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    if (is(next, 'input') && next === deepActiveElement()) next.select();
  } else if (key === 'Backspace' || key === 'Delete') {
    const back = key === 'Backspace';
    if (takesText(el) && (IS_APPLE ? modifiers.altKey : modifiers.ctrlKey))
      moveCaret(el, true, back ? 'backward' : 'forward', 'word');
    edit(el, back ? 'deleteContentBackward' : 'deleteContentForward');
  } else if (modifiers.ctrlKey || modifiers.metaKey) {
    const shortcut = SHORTCUTS[key];
    if (key === 'a') selectContent(el);
    else if (/^[cxv]$/.test(key)) useClipboard(el, key === 'c' ? 'copy' : key === 'x' ? 'cut' : 'paste');
    else if (shortcut && (isEditable(el) || shortcut.startsWith('history'))) edit(el, shortcut);
  }
}

export function afterKeyPress(el: Element, { key, modifiers }: Chord): void {
  if (key !== 'Enter') {
    if (!is(el, 'select')) return void edit(el, 'insertText', key);
    const starts = ({ label }: HTMLOptionElement) => label.toLowerCase().startsWith(key.toLowerCase());
    return chooseOption(el, (options, at) => options.slice(at + 1).find(starts) ?? options.find(starts));
  }
  if (el.matches(BUTTON)) activate(el, modifiers);
  else if (is(el, 'input')) {
    if (isTextField(el)) fire(el, 'InputEvent', 'beforeinput', { inputType: 'insertLineBreak' });
    commit(el);
    if (el.form) submitImplicitly(el.form);
  } else edit(el, is(el, 'textarea') || modifiers.shiftKey ? 'insertLineBreak' : 'insertParagraph');
}

export function afterKeyUp(el: Element, { key, modifiers }: Chord): void {
  if (key === ' ' && el.matches(`${BUTTON},input[type=checkbox],input[type=radio]:not(:checked)`))
    activate(el, modifiers);
}
