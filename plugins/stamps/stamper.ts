import { SOURCE_ATTRIBUTE } from '../../schema/constants.ts';

/** Makes the stamp for a tag that starts at an offset. Lines and columns count from 1, as in an editor. */
export function stamper(code: string, path: string): (tagStart: number) => string {
  const lineStarts = [code.startsWith('\uFEFF') ? 1 : 0];
  for (const end of code.matchAll(/\r\n?|\n/g)) lineStarts.push(end.index + end[0].length);
  // JSX, Vue and Svelte all decode entities in an attribute, and Svelte would read a brace as code.
  const escaped = path.replace(/["&<>{}]/g, (character) => `&#${character.charCodeAt(0)};`);
  let line = 0;
  return (tagStart) => {
    while (line > 0 && lineStarts[line]! > tagStart) line--;
    while ((lineStarts[line + 1] ?? Infinity) <= tagStart) line++;
    return ` ${SOURCE_ATTRIBUTE}="${escaped}:${line + 1}:${tagStart - lineStarts[line]! + 1}"`;
  };
}
