// JSON that does not parse, because it was cut or stands in a line of other text.
import { parseJson } from '../../schema/matching.ts';
import { HOLDS_NOTHING, type Hide } from './marks.ts';
import type { SecretNames } from './secret-names.ts';

/** A key that opens a list or a record. */
const OPENING = /"([\w .-]{1,64})"\s{0,4}:\s{0,4}(?=([[{]))/g;
/** A bracket, or a string: its content, its closing quote unless it was cut, and a colon if it is a key. */
const TOKEN = /[[\]{}]|"((?:[^"\\…]|\\.|…(?!\[cut))*)("?)(\s{0,4}:)?/g;

/** Hides each string inside a list or record that has a secret name. */
export function hideNested(text: string, names: SecretNames, hide: Hide): string {
  let hidden = '';
  let done = 0;
  for (const { 0: opening, 1: name = '', 2: bracket, index } of text.matchAll(OPENING)) {
    const secrecy = names.secrecyOf(name);
    if (index < done || !(secrecy === 'all' || (secrecy === 'text' && bracket === '['))) continue;
    let depth = 0;
    TOKEN.lastIndex = index + opening.length;
    do {
      const found = TOKEN.exec(text);
      if (!found) return hidden + text.slice(done);
      const [token, content, quote, colon] = found;
      if (content === undefined) depth += '[{'.includes(token) ? 1 : -1;
      const isSecret = content !== undefined && !colon && !HOLDS_NOTHING.test(content);
      const secret = isSecret ? ((parseJson(`"${content}"`) as string | undefined) ?? content) : undefined;
      hidden += text.slice(done, found.index) + (secret === undefined ? token : `"${hide(secret)}${quote}`);
      done = TOKEN.lastIndex;
    } while (depth > 0);
  }
  return hidden + text.slice(done);
}
