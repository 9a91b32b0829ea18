import { deepActiveElement } from '../dom/roots.ts';
import { Refusal } from '../refusal.ts';
import { commit } from './changes.ts';
import { edit, isPicker, isTextField, pick, selectContent } from './editing.ts';
import { flush, type Chord, type Pace } from './events.ts';
import { fireKey, takeKeyboard } from './keyboard.ts';
import { parseModifiers } from './modifiers.ts';

const SELECT_ALL: Chord = { key: 'a', code: 'KeyA', keyCode: 65, modifiers: parseModifiers(['Mod']) };
const BACKSPACE: Chord = { key: 'Backspace', code: 'Backspace', keyCode: 8, modifiers: {} };

async function fillEditor(editor: Element, value: string, pace: Pace): Promise<void> {
  // An editor may draw only part of its document, so it is asked to select and delete by its own keys first.
  const command = async (chord: Chord, otherwise: () => void) => {
    if (fireKey(editor, 'keydown', chord)) otherwise();
    await flush();
    fireKey(editor, 'keyup', chord);
    await pace();
  };
  await pace();
  if (editor.textContent || editor.querySelector('img,hr,* + *')) {
    await command(SELECT_ALL, () => selectContent(editor));
    if (!value) await command(BACKSPACE, () => edit(editor, 'deleteContentBackward'));
  }
  for (const [index, line] of value.split(/\r\n?|\n/).entries()) {
    // An editor that takes the break for itself has to draw it. One that reads the DOM would drop an empty last line.
    if (index > 0 && !edit(editor, 'insertParagraph')) await pace();
    if (!line) continue;
    edit(editor, 'insertText', line);
    await pace();
  }
  await pace();
}

/** Replaces what a field holds in one edit. */
export async function fill(el: Element, value: string, pace: Pace): Promise<void> {
  await takeKeyboard(el);
  if (isPicker(el)) return pick(el, value);
  // Text for a field that refused focus must not land in another one.
  if (deepActiveElement() !== el)
    throw new Refusal(
      'unsupported',
      'The page moved focus away from the field, so nothing was entered. Take a snapshot to see which field has it.',
    );
  if (!isTextField(el)) return fillEditor(el, value, pace);
  selectContent(el);
  if (value) edit(el, 'insertText', value);
  else if (el.value || el.validity.badInput) edit(el, 'deleteContentBackward');
  await flush();
  commit(el);
}
