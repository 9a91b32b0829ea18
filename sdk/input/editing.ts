// Text goes in through the browser's own editor, which knows maxlength, undo and every input type, and which
// React sees as a user's change. It leaves out `beforeinput`, where rich-text editors take over, so that is sent here.
import { is, isEditable, realmOf, rootOf } from '../dom/tree.ts';
import { noteEdit } from './changes.ts';
import { fire, firePicked } from './events.ts';
import { isGecko } from './gecko.ts';
import { noteLength } from './min-length.ts';
import { endTyping, isWebKit, withoutBeforeInput } from './webkit.ts';

export type Field = HTMLInputElement | HTMLTextAreaElement;

const COMMANDS = {
  insertText: 'insertText',
  insertFromPaste: 'insertText',
  insertLineBreak: 'insertLineBreak',
  insertParagraph: 'insertParagraph',
  deleteContentBackward: 'delete',
  deleteContentForward: 'forwardDelete',
  deleteByCut: 'delete',
  historyUndo: 'undo',
  historyRedo: 'redo',
  formatBold: 'bold',
  formatItalic: 'italic',
  formatUnderline: 'underline',
};
export type Edit = keyof typeof COMMANDS;

export const isTextField = (el: Element): el is Field =>
  is(el, 'textarea') || (is(el, 'input') && /^(text|search|url|tel|password|email|number)$/.test(el.type));

/** An input whose value is picked whole. */
export const isPicker = (el: Element): el is HTMLInputElement =>
  is(el, 'input') && /^(date|time|datetime-local|month|week|color|range)$/.test(el.type);

export const takesText = (el: Element): boolean => (isTextField(el) ? !el.readOnly : isEditable(el));

export function selectionOf(el: Element): Selection | null {
  const root = rootOf(el) as Partial<Document>;
  return root.getSelection?.() ?? el.ownerDocument.getSelection();
}

/** Editors keep a selection of their own, and the browser tells them of a change only in a later task. */
export const announceSelection = (el: Element): void =>
  void el.ownerDocument.dispatchEvent(new Event('selectionchange'));

/** The browser's editor would take each line as an edit of its own, in time that grows with the square. */
function insertLines(field: HTMLTextAreaElement, inputType: Edit, lines: string): void {
  const { selectionStart, selectionEnd, maxLength, value } = field;
  const room = maxLength < 0 ? Infinity : maxLength - value.length + selectionEnd - selectionStart;
  const data = lines.replaceAll('\r\n', '\n').slice(0, Math.max(0, room));
  field.setRangeText(data, selectionStart, selectionEnd, 'end');
  fire(field, 'InputEvent', 'input', { inputType, data, cancelable: false });
}

/** True if the browser made the edit, and false if the page refused it or made it in its own way. */
export function edit(el: Element, inputType: Edit, data?: string): boolean {
  if (!takesText(el)) return false;
  const selection = isTextField(el) ? null : selectionOf(el);
  const targetRanges = selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
  if (isTextField(el)) noteEdit(el);
  if (!fire(el, 'InputEvent', 'beforeinput', { inputType, data, targetRanges })) return false;
  if (isWebKit && selection?.rangeCount && /^insert(Paragraph|LineBreak)$/.test(inputType)) endTyping(selection);
  const text = is(el, 'input') ? data?.replace(/\r?\n/g, ' ') : data;
  if (is(el, 'textarea') && data?.includes('\n')) insertLines(el, inputType, data);
  else withoutBeforeInput(realmOf(el), () => el.ownerDocument.execCommand(COMMANDS[inputType], false, text));
  if (isTextField(el)) noteLength(el);
  return true;
}

/** Sets a value past the setter that React puts on the element, so that React sees it as new. */
const setValue = (input: Field, value: string) =>
  Reflect.set(realmOf(input).HTMLInputElement.prototype, 'value', value, input);

export function pick(input: HTMLInputElement, value: string): void {
  const before = input.value;
  setValue(input, value);
  if (input.value !== before) firePicked(input);
}

export function selectContent(el: Element): void {
  if (isTextField(el)) el.select();
  else if (isEditable(el)) el.ownerDocument.execCommand('selectAll');
  else selectionOf(el)?.selectAllChildren(el.ownerDocument.body);
  announceSelection(el);
}

export function moveCaretToEnd(field: Field): void {
  const { value } = field;
  // Firefox's `Selection.modify` does not reach into fields.
  if (!isGecko) selectionOf(field)?.modify('move', 'forward', 'documentboundary');
  else if (field.selectionStart !== null) field.setSelectionRange(value.length, value.length);
  // Email and number inputs hide their selection, but a new value puts the caret at the end.
  else if (value) for (const next of ['', value]) setValue(field, next);
  announceSelection(field);
}
