// Reticle takes a key in several spellings and any case, and Playwright in one.
import { KEY_ALIASES, partsOfChord } from '../../schema/keys.ts';

const NAMED = `Control Alt Shift Meta ControlOrMeta Backspace Tab Enter CapsLock Escape Insert PageUp PageDown End Home
  ArrowLeft ArrowUp ArrowRight ArrowDown Delete ContextMenu Space`.split(/\s+/);

const SPELLINGS = new Map(
  Object.entries({
    ...Object.fromEntries(Object.entries(KEY_ALIASES).map(([alias, key]) => [alias, key === ' ' ? 'Space' : key])),
    ...Object.fromEntries(NAMED.map((name) => [name.toLowerCase(), name])),
    mod: 'ControlOrMeta',
    ctrl: 'Control',
    option: 'Alt',
    cmd: 'Meta',
    command: 'Meta',
  }),
);

export const keyOf = (name: string): string =>
  SPELLINGS.get((name.trim() || name).toLowerCase()) ?? name.replace(/^f(?=\d+$)/, 'F');

export function chordOf(spelling: string, modifiers: string[] = []): string {
  const keys = [...modifiers, ...partsOfChord(spelling)].map(keyOf);
  // "Control+A" names the key, not the capital. With Shift it is the capital either way.
  const letterCase = (key: string) => (keys.includes('Shift') ? key.toUpperCase() : key.toLowerCase());
  return keys.map((key) => (keys.length > 1 && /^[a-z]$/i.test(key) ? letterCase(key) : key)).join('+');
}
