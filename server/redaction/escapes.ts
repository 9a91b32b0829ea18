// Undoes the escapes of JSON, URLs, forms and HTML in any mixture, and knows where each character stood.
import { unescape } from 'node:querystring';
import { parseJson } from '../../schema/matching.ts';

const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&apos;': "'" };
const BYTE = String.raw`%[89ab][\da-f]`;
const ESCAPE = new RegExp(
  [
    String.raw`\\(?:u[\da-f]{4}|["'\\/nrt])`,
    String.raw`%[0-7][\da-f]|%[cd][\da-f]${BYTE}|%e[\da-f](?:${BYTE}){2}|%f[0-4](?:${BYTE}){3}|\+`,
    String.raw`&#\d{1,6};|&#x[\da-f]{1,5};`,
    ...Object.keys(ENTITIES),
  ].join('|'),
  'gi',
);

function characterOf(escape: string): string {
  if (escape === '+') return ' ';
  if (escape.startsWith('%')) return unescape(escape);
  if (escape.startsWith('\\')) return (parseJson(`"${escape}"`) as string | undefined) ?? escape.slice(1);
  if (escape.startsWith('&#')) return String.fromCodePoint(Number(`0${escape.slice(2, -1)}`));
  return ENTITIES[escape] ?? escape;
}

export const unescapeOnce = (text: string): string => (/[\\%+&]/.test(text) ? text.replace(ESCAPE, characterOf) : text);

/** For each position in `unescapeOnce(text)`, and for its end, the position in `text`. */
export function originsIn(text: string): number[] {
  const origins: number[] = [];
  let at = 0;
  for (const { 0: escape, index } of text.matchAll(ESCAPE)) {
    while (at < index) origins.push(at++);
    origins.push(...Array<number>(characterOf(escape).length).fill(index));
    at += escape.length;
  }
  while (at <= text.length) origins.push(at++);
  return origins;
}
