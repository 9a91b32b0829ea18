import { Refusal } from '../refusal.ts';
import type { Chord, Modifiers } from './events.ts';

export const MODIFIER_KEYS = {
  Control: { flag: 'ctrlKey', keyCode: 17, spelling: /^(control|ctrl)$/i },
  Alt: { flag: 'altKey', keyCode: 18, spelling: /^(alt|option)$/i },
  Shift: { flag: 'shiftKey', keyCode: 16, spelling: /^shift$/i },
  Meta: { flag: 'metaKey', keyCode: 91, spelling: /^(meta|cmd|command)$/i },
} as const;
type ModifierKey = keyof typeof MODIFIER_KEYS;

const NAMES = Object.keys(MODIFIER_KEYS) as ModifierKey[];

export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const SHORTCUT_KEY = IS_APPLE ? 'Meta' : 'Control';

export const modifierNamed = (name: string): ModifierKey | undefined =>
  /^(mod|controlormeta)$/i.test(name) ? SHORTCUT_KEY : NAMES.find((key) => MODIFIER_KEYS[key].spelling.test(name));

export const keysHeld = (held: Modifiers): ModifierKey[] => NAMES.filter((key) => held[MODIFIER_KEYS[key].flag]);

export const modifierChord = (key: ModifierKey, modifiers: Modifiers): Chord => ({
  key,
  code: `${key}Left`,
  keyCode: MODIFIER_KEYS[key].keyCode,
  modifiers,
});

export function parseModifiers(names: string[] = []): Modifiers {
  const modifiers: Modifiers = {};
  for (const name of names) {
    const key = modifierNamed(name.trim());
    if (!key)
      throw new Refusal('bad-argument', 'A modifier is one of Control, Shift, Alt, Meta and ControlOrMeta.', {
        modifier: name,
      });
    modifiers[MODIFIER_KEYS[key].flag] = true;
  }
  return modifiers;
}
