import { is, isEditable } from '../dom/tree.ts';
import { moveCaret } from './caret.ts';
import { isPicker, isTextField, pick } from './editing.ts';
import { flush, type Chord, type Pace } from './events.ts';
import { isGecko } from './gecko.ts';
import { graphemes } from './graphemes.ts';
import { afterKeyDown, afterKeyPress, afterKeyUp } from './key-effects.ts';
import { fireKey, keyTarget, takeKeyboard } from './keyboard.ts';
import { chordFor, isPrintable, sendsKeyPress } from './keys.ts';

/** Presses and releases one key. Each event goes to whatever has focus by then. */
export async function pressKey(el: Element, chord: Chord, hold?: () => ReturnType<Pace>): Promise<void> {
  const { key, modifiers } = chord;
  const pressed = keyTarget(el);
  const allowed = fireKey(pressed, 'keydown', chord);
  await flush();
  if (allowed) {
    afterKeyDown(keyTarget(el), chord);
    const types = (isPrintable(key) || (key === 'Enter' && (isGecko || !is(pressed, 'a')))) && sendsKeyPress(modifiers);
    if (types && fireKey(keyTarget(el), 'keypress', chord)) afterKeyPress(keyTarget(el), chord);
    await flush();
  }
  await hold?.();
  const released = keyTarget(el);
  if (fireKey(released, 'keyup', chord) && allowed && released === pressed) afterKeyUp(released, chord);
  await flush();
}

/** Sends `text` key by key, after what the field holds. */
export async function type(el: Element, text: string, pace: Pace): Promise<void> {
  const moved = await takeKeyboard(el);
  if (isPicker(el)) return pick(el, text);
  if (moved && isEditable(el)) await pace();
  if (moved && (isTextField(el) || isEditable(el))) moveCaret(el, false, 'forward', 'documentboundary');
  for (const character of graphemes(text.replace(/\r\n?/g, '\n'))) {
    await pressKey(el, chordFor(character));
    await pace();
  }
}
