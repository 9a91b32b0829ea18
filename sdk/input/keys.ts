import { KEY_ALIASES, partsOfChord } from '../../schema/keys.ts';
import { Refusal } from '../refusal.ts';
import type { Chord, Modifiers } from './events.ts';
import { graphemes } from './graphemes.ts';
import { MODIFIER_KEYS, modifierChord, modifierNamed, parseModifiers } from './modifiers.ts';

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  CapsLock: 20,
  Escape: 27,
  Insert: 45,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const SPELLINGS = new Map(
  Object.entries({
    ...Object.fromEntries(Object.keys(NAMED).map((name) => [name.toLowerCase(), name])),
    ...KEY_ALIASES,
  }),
);

/** The keys of a US keyboard that are not letters: what each types alone and with Shift, its code and its number. */
const SYMBOLS: (readonly [string, string, number])[] = [
  ...Array.from(')!@#$%^&*(', (shifted, digit) => [`${digit}${shifted}`, `Digit${digit}`, 48 + digit] as const),
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];

export const sendsKeyPress = ({ ctrlKey, metaKey, altKey }: Modifiers): boolean => !ctrlKey && !metaKey && !altKey;
export const isPrintable = (key: string): boolean => !Object.hasOwn(NAMED, key) && !Object.hasOwn(MODIFIER_KEYS, key);

/** The key with this name, or the one that types this character. */
export function chordFor(name: string, held: Modifiers = {}): Chord {
  const modifier = modifierNamed(name);
  if (modifier) return modifierChord(modifier, held);
  const key = SPELLINGS.get(name.toLowerCase()) ?? name;
  const named = isPrintable(key) ? undefined : NAMED[key];
  if (named) return { key, code: key, keyCode: named, modifiers: held };
  const commands = held.ctrlKey || held.metaKey || held.altKey;
  if (/^[a-z]$/i.test(key)) {
    const upper = key.toUpperCase();
    // "Control+A" names the key, not the capital.
    const shiftKey = held.shiftKey || (key === upper && !commands);
    return {
      key: shiftKey ? upper : key.toLowerCase(),
      code: `Key${upper}`,
      keyCode: upper.charCodeAt(0),
      modifiers: { ...held, shiftKey },
    };
  }
  const [characters = '', code = '', keyCode = 0] = SYMBOLS.find(([both]) => both.includes(key)) ?? [];
  const shiftKey = held.shiftKey || characters[1] === key;
  return { key: (shiftKey && characters[1]) || key, code, keyCode, modifiers: { ...held, shiftKey } };
}

/** Reads "Enter", "a", "KeyA", "Control+a" or "Control++". */
export function parseChord(spelling: string, modifiers: string[] = []): Chord {
  const parts = partsOfChord(spelling);
  const last = parts.pop() ?? '';
  const name = /^Key[A-Z]$/.test(last)
    ? last.slice(3).toLowerCase()
    : (SYMBOLS.find(([, code]) => code === last)?.[0][0] ?? last);
  if (!SPELLINGS.has(name.toLowerCase()) && !modifierNamed(name) && graphemes(name).length !== 1)
    throw new Refusal(
      'bad-argument',
      'press takes one key, such as "Enter", "ArrowDown", "a" or "Control+a". For words, use type.',
    );
  return chordFor(name, parseModifiers([...parts, ...modifiers]));
}
