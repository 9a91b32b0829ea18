import { normalize } from '../../schema/matching.ts';
import type { Reading } from '../../schema/readings.ts';
import { lastLines } from './screen.ts';

const comparable = (text: string) => normalize(text).toLowerCase();

export const occurrences = (text: string, needle: string): number =>
  comparable(text).split(comparable(needle)).length - 1;

/** `before` is the number of matches before the action, and `echoed` how many its typing could have added. */
export function textReading(
  { text, isPartial }: { text: string; isPartial: boolean },
  needle: string,
  before: number,
  echoed: number,
): Reading {
  const shown = occurrences(text, needle);
  const count = Math.max(Math.min(shown, before), shown - echoed);
  if (count === 0) {
    const unwatched = shown > 0 ? 'echo' : isPartial ? 'scrollback' : undefined;
    return { count, unwatched, nearest: lastLines(text, 4, 300) || undefined };
  }
  const line = text.split('\n').findLast((candidate) => occurrences(candidate, needle) > 0);
  return { count, value: line && line.length <= 200 ? line.trim() : needle };
}
