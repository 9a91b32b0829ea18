// How people spell keys and chords. The page imports this, so it holds no TypeBox.

/** By lower-case spelling. */
export const KEY_ALIASES = {
  esc: 'Escape',
  return: 'Enter',
  '\n': 'Enter',
  '\t': 'Tab',
  del: 'Delete',
  space: ' ',
  spacebar: ' ',
  left: 'ArrowLeft',
  up: 'ArrowUp',
  right: 'ArrowRight',
  down: 'ArrowDown',
  plus: '+',
};

/** "Control++" is Control and the plus key. */
export const partsOfChord = (spelling: string): string[] => spelling.split(/(?<=[^+])\+(?=.)/);
