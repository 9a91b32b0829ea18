// Whether typed text is a secret, by what the screen asked and what it then showed.
import { occurrences } from './readings.ts';
import type { Screen } from './screen.ts';

const SECRET_QUESTION = /\b(pass(word|phrase|code)|secret|token|api[ -]?key|pin|otp)\b[^:?›>]{0,60}[:?›>]?\W*$/i;
const MASKS = ['*', '•', '●', '○', '◦', '∙', '·', '▪', '■'];

export function asksForSecret(question: string): boolean {
  const words = question
    .slice(-200)
    .replace(/\w+:\/\/[^\s)]*[^\s):]|(?<=\([^)]*)[:?]/g, '')
    .replace(/_|(?<=[a-z])(?=[A-Z][a-z])/g, ' ');
  return SECRET_QUESTION.test(words) || SECRET_QUESTION.test(question.slice(-200));
}

/** `before` is the screen's text before the stroke. */
export function isHidden(screen: Screen, stroke: string, before: string): boolean {
  const after = screen.text;
  const hasGrown = (text: string) => occurrences(after, text) > occurrences(before, text);
  if (hasGrown(stroke) || screen.prompt.endsWith(stroke)) return false;
  // In a full-screen program, keys that are not shown are commands.
  return !screen.isFullScreen || MASKS.some((mask) => hasGrown(mask + mask));
}
