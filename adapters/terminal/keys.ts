// The bytes that an xterm sends for a key.
import { partsOfChord } from '../../schema/keys.ts';
import { Refusal } from '../../sdk/refusal.ts';

const ESC = '\x1b';
const PLAIN: Record<string, string> = { enter: '\r', tab: '\t', backspace: '\x7f', escape: ESC, space: ' ' };
const CURSOR: Record<string, string> = { up: 'A', down: 'B', right: 'C', left: 'D', home: 'H', end: 'F' };
const LOW_FUNCTION: Record<string, string> = { f1: 'P', f2: 'Q', f3: 'R', f4: 'S' };
const NUMBERED: Record<string, number> = {
  insert: 2,
  delete: 3,
  pageup: 5,
  pagedown: 6,
  f5: 15,
  f6: 17,
  f7: 18,
  f8: 19,
  f9: 20,
  f10: 21,
  f11: 23,
  f12: 24,
};
const SPELLINGS: Record<string, string> = { return: 'enter', esc: 'escape', ctrl: 'control', option: 'alt' };
const MODIFIERS = ['shift', 'alt', 'control'];

const own = <T>(table: Record<string, T>, name: string) => (Object.hasOwn(table, name) ? table[name] : undefined);
const nameOf = (given: string) => own(SPELLINGS, given.toLowerCase()) ?? given.toLowerCase().replace(/^arrow/, '');

/** `chord` is a key, or modifiers and a key such as `Control+C`. */
export function encodeKey(chord: string, modifiers: string[], hasApplicationCursor: boolean): string {
  const parts = partsOfChord(chord);
  const key = parts.pop() ?? '';
  const held = [...parts, ...modifiers].map(nameOf);
  if (held.some((name) => !MODIFIERS.includes(name)))
    throw new Refusal('bad-argument', 'A terminal knows the modifiers Shift, Alt and Control.');
  const [shift, alt, control] = MODIFIERS.map((name) => held.includes(name));
  const code = 1 + Number(shift) + 2 * Number(alt) + 4 * Number(control);
  const name = nameOf(key);

  const letter = own(CURSOR, name) ?? own(LOW_FUNCTION, name);
  if (letter && code > 1) return `${ESC}[1;${code}${letter}`;
  if (letter) return ESC + (hasApplicationCursor || name in LOW_FUNCTION ? 'O' : '[') + letter;
  const number = own(NUMBERED, name);
  if (number) return `${ESC}[${number}${code > 1 ? `;${code}` : ''}~`;
  if (name === 'tab' && shift) return `${ESC}[Z`;

  const character = own(PLAIN, name) ?? (/^.$/su.test(key) ? key : undefined);
  if (character === undefined)
    throw new Refusal(
      'bad-argument',
      'press takes one character, or Enter, Tab, Backspace, Escape, Space, ArrowUp and the other arrows, Home, End, PageUp, PageDown, Insert, Delete or F1 to F12. Use type for text.',
    );
  const shifted = shift ? character.toUpperCase() : character;
  const sent = control && /[ @-_a-z]/.test(character) ? String.fromCharCode(character.charCodeAt(0) & 0x1f) : shifted;
  return (alt ? ESC : '') + sent;
}
