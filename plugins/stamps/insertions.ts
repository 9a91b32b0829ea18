import MagicString from 'magic-string';

export interface Insertion {
  at: number;
  text: string;
}

export function insert(code: string, insertions: Insertion[]): MagicString {
  const edited = new MagicString(code);
  for (const { at, text } of insertions) edited.appendLeft(at, text);
  return edited;
}

export function insertWithMap(code: string, file: string, insertions: Insertion[]) {
  if (insertions.length === 0) return undefined;
  const edited = insert(code, insertions);
  const { mappings } = edited.generateMap({ hires: 'boundary' });
  return { code: edited.toString(), map: { version: 3, names: [], sources: [file], sourcesContent: [code], mappings } };
}
